package dev.carryover.protobuf.schema;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.JavaFeaturesProto;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import dev.carryover.protobuf.wire.ProtoExtensions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Prints a descriptor's options, also those that {@link ParsedOption} kept as text. */
final class ProtoOptions {
  static final String UNINTERPRETED = "uninterpreted_option";

  private final ExtensionRegistry extensions;
  private final boolean isEdition;

  /** For printing the options of this file, whose imports declare the custom ones. */
  ProtoOptions(FileDescriptor file) {
    extensions = ProtoExtensions.registryOf(List.of(JavaFeaturesProto.getDescriptor(), file));
    isEdition = new Features(file.toProto()).isEdition;
  }

  static String quoted(ByteString bytes) {
    return bytes.isValidUtf8()
        ? quoted(bytes.toStringUtf8())
        : '"' + TextFormat.escapeBytes(bytes) + '"';
  }

  static String quoted(String text) {
    return '"'
        + TextFormat.escapeDoubleQuotesAndBackslashes(text)
            .replace("\n", "\\n")
            .replace("\r", "\\r")
        + '"';
  }

  /** Each option as {@code name = value}. */
  List<String> print(Message options) {
    List<String> all = new ArrayList<>();
    add("", resolved(options), all);
    return all;
  }

  /** Features go one at a time, as people write them. */
  private void add(String prefix, Message options, List<String> all) {
    options
        .getAllFields()
        .forEach(
            (field, values) -> {
              String name =
                  prefix
                      + (field.isExtension() ? "(" + field.getFullName() + ")" : field.getName());
              for (Object value : field.isRepeated() ? (List<?>) values : List.of(values)) {
                if (value instanceof UninterpretedOption kept) {
                  all.add(kept.getAggregateValue());
                } else if (isEdition
                    && name.startsWith("features")
                    && value instanceof Message features) {
                  add(name + ".", features, all);
                } else {
                  all.add(name + " = " + print(field, value));
                }
              }
            });
  }

  static String print(FieldDescriptor field, Object value) {
    if (value instanceof Message message) {
      return "{"
          + TextFormat.printer().emittingSingleLine(true).printToString(message).strip()
          + "}";
    }
    if (value instanceof String text) {
      return quoted(text);
    }
    StringBuilder out = new StringBuilder();
    try {
      TextFormat.printer().printFieldValue(field, value, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toString();
  }

  private Message resolved(Message options) {
    try {
      return options.getParserForType().parseFrom(options.toByteString(), extensions);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("a custom option does not match its declaration", e);
    }
  }
}
