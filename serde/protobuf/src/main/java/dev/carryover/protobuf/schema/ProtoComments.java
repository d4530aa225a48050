package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Descriptors.GenericDescriptor;
import com.squareup.wire.schema.Location;
import com.squareup.wire.schema.internal.parser.EnumElement;
import com.squareup.wire.schema.internal.parser.MessageElement;
import com.squareup.wire.schema.internal.parser.ProtoParser;
import com.squareup.wire.schema.internal.parser.TypeElement;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The comments on messages, enums and their members, which only a file's text has. */
final class ProtoComments {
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
    if (!file.isReprinted() && !ProtoTextParser.isBase64(file.text().text())) {
      String scope = file.descriptor.getPackage();
      var parsed = ProtoParser.Companion.parse(Location.get(""), file.text().text());
      add(scope.isEmpty() ? "" : scope + ".", parsed.getTypes());
    }
  }

  private void add(String prefix, List<TypeElement> types) {
    for (TypeElement type : types) {
      add(prefix + type.getName(), type.getDocumentation());
      String inner = prefix + type.getName() + ".";
      if (type instanceof MessageElement message) {
        Stream.concat(
                message.getFields().stream(),
                message.getOneOfs().stream().flatMap(oneof -> oneof.getFields().stream()))
            .forEach(field -> add(inner + field.getName(), field.getDocumentation()));
      } else if (type instanceof EnumElement symbols) {
        symbols
            .getConstants()
            .forEach(each -> add(inner + each.getName(), each.getDocumentation()));
      }
      add(inner, type.getNestedTypes());
    }
  }

  private void add(String fullName, String comment) {
    if (!comment.isBlank()) {
      comments.put(fullName, comment.strip());
    }
  }
}
