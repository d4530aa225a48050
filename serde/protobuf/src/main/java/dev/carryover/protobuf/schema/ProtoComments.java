package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The comments on messages, enums and their members, which only a file's text has. */
final class ProtoComments {
  /** A comment, or a line break between comments. */
  private static final Pattern PART = Pattern.compile("// ?([^\\r\\n]*)|(?s:/\\*(.*?)\\*/)|\\n");

  private final Set<FileDescriptor> read = new HashSet<>();

  /** By the name of what they are on. An enum's value goes under its enum's name. */
  private final Map<String, String> comments = new HashMap<>();

  @Nullable String on(GenericDescriptor declared) {
    if (read.add(declared.getFile())) {
      add(ProtoFile.of(declared.getFile()));
    }
    return comments.get(declared.getFullName());
  }

  private void add(ProtoFile file) {
    if (file.isReprinted()) {
      return;
    }
    String scope = file.descriptor.getPackage();
    ProtoTextParser.parse(
        file.descriptor.getName(),
        file.text().text(),
        (name, before, after) -> {
          String comment = (leading(before) + "\n" + trailing(after)).strip();
          if (!comment.isEmpty()) {
            comments.put(scope.isEmpty() ? name : scope + "." + name, comment);
          }
        });
  }

  /** What stands on the line of the token before belongs to that token. */
  private static String leading(CharSequence gap) {
    StringJoiner text = new StringJoiner("\n");
    boolean isOwn = gap.chars().noneMatch(c -> c == '\n');
    for (Matcher part = PART.matcher(gap); part.find(); ) {
      if (part.group().equals("\n")) {
        isOwn = true;
      } else if (isOwn) {
        text.add(textOf(part));
      }
    }
    return text.toString();
  }

  private static String trailing(CharSequence gap) {
    Matcher part = PART.matcher(gap);
    boolean endsLine = gap.chars().anyMatch(c -> c == '\n');
    return endsLine && part.find() && !part.group().equals("\n") ? textOf(part) : "";
  }

  private static String textOf(Matcher comment) {
    return comment.group(1) != null
        ? comment.group(1)
        : comment.group(2).replaceAll("(?m)^\\h*+(\\* ?)?", "").strip();
  }
}
