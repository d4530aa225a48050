package dev.carryover.protobuf.schema;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.UninterpretedOption;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import com.squareup.wire.schema.internal.parser.OptionElement;
import dev.carryover.protobuf.wire.ProtoFields;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Options between text and descriptors. The standard ones are interpreted. A custom one changes no
 * byte of a message, so text keeps it as text, in {@code uninterpreted_option}.
 */
final class ProtoOptions {
  static final String UNINTERPRETED = "uninterpreted_option";

  private final ExtensionRegistry extensions = ExtensionRegistry.newInstance();
  private final Set<FileDescriptor> seen = new HashSet<>();

  /** For printing the options of this file, whose imports declare the custom ones. */
  ProtoOptions(FileDescriptor file) {
    learn(file);
  }

  private void learn(FileDescriptor file) {
    if (seen.add(file)) {
      file.getDependencies().forEach(this::learn);
      Stream.concat(
              file.getExtensions().stream(),
              ProtoDescriptors.messages(file).flatMap(message -> message.getExtensions().stream()))
          .forEach(
              extension -> {
                if (ProtoFields.isMessage(extension)) {
                  extensions.add(
                      extension, DynamicMessage.getDefaultInstance(extension.getMessageType()));
                } else {
                  extensions.add(extension);
                }
              });
    }
  }

  static void read(List<OptionElement> options, Supplier<Message.Builder> target) {
    for (OptionElement option : options) {
      Message.Builder out = target.get();
      Descriptor type = out.getDescriptorForType();
      FieldDescriptor standard =
          option.isParenthesized() ? null : type.findFieldByName(option.getName());
      if (standard == null || ProtoFields.isMessage(standard)) {
        out.addRepeatedField(
            type.findFieldByName(UNINTERPRETED),
            UninterpretedOption.newBuilder().setAggregateValue(assignment(option)).build());
      } else {
        try {
          TextFormat.merge(
              option.getName() + ": " + value(option.getKind(), option.getValue()), out);
        } catch (TextFormat.ParseException e) {
          throw new IllegalArgumentException(
              "the option " + option.getName() + " has a bad value", e);
        }
      }
    }
  }

  private static String assignment(OptionElement option) {
    String name = option.isParenthesized() ? "(" + option.getName() + ")" : option.getName();
    return option.getValue() instanceof OptionElement inner
        ? name + "." + assignment(inner)
        : name + " = " + value(option.getKind(), option.getValue());
  }

  private static String value(OptionElement.Kind kind, Object value) {
    if (value instanceof OptionElement.OptionPrimitive primitive) {
      return value(primitive.getKind(), primitive.getValue());
    }
    if (value instanceof Map<?, ?> fields) {
      return fields.entrySet().stream()
          .map(field -> field.getKey() + ": " + value(OptionElement.Kind.STRING, field.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof List<?> items) {
      return items.stream()
          .map(item -> value(OptionElement.Kind.STRING, item))
          .collect(joining(", ", "[", "]"));
    }
    return kind == OptionElement.Kind.STRING ? quoted(value.toString()) : value.toString();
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
    resolved(options)
        .getAllFields()
        .forEach(
            (field, values) -> {
              for (Object value : field.isRepeated() ? (List<?>) values : List.of(values)) {
                String name =
                    field.isExtension() ? "(" + field.getFullName() + ")" : field.getName();
                all.add(
                    value instanceof UninterpretedOption kept
                        ? kept.getAggregateValue()
                        : name + " = " + print(field, value));
              }
            });
    return all;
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
