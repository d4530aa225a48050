package dev.carryover.protobuf.schema;

import static java.util.stream.Collectors.joining;

import com.google.protobuf.DescriptorProtos.OneofOptions;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The options that Confluent's serializer prints for a descriptor, in its order and with its
 * nesting. Its registry takes any other order for another schema.
 */
final class ConfluentOptions {
  private static final List<String> STANDARD =
      List.of(
          """
          java_package java_outer_classname java_multiple_files java_generate_equals_and_hash \
          java_string_check_utf8 optimize_for go_package cc_generic_services java_generic_services \
          py_generic_services no_standard_descriptor_accessor allow_alias ctype packed jstype \
          deprecated map_entry debug_redact retention targets idempotency_level cc_enable_arenas \
          objc_class_prefix csharp_namespace swift_prefix php_class_prefix php_namespace \
          php_metadata_namespace ruby_package"""
              .split(" "));

  private ConfluentOptions() {}

  /** Each option as {@code name = value}. */
  static List<String> print(Message options) {
    if (options instanceof OneofOptions) {
      return List.of();
    }
    List<String> all = new ArrayList<>();
    options.getAllFields().keySet().stream()
        .filter(field -> rank(field) >= 0)
        .sorted(Comparator.comparingInt(ConfluentOptions::rank))
        .forEach(
            field -> {
              String name = field.isExtension() ? "(" + field.getFullName() + ")" : field.getName();
              Object values = options.getField(field);
              for (Object value : field.isRepeated() ? (List<?>) values : List.of(values)) {
                all.add(name + " = " + value(field, value));
              }
            });
    return all;
  }

  /** Negative for an option that is left out. */
  private static int rank(FieldDescriptor field) {
    if (!field.isExtension()) {
      return STANDARD.indexOf(field.getName());
    }
    return STANDARD.size() + (field.getFullName().startsWith("confluent.") ? 0 : 1);
  }

  private static String value(FieldDescriptor field, Object value) {
    if (value instanceof List<?> items) {
      return items.stream().map(item -> value(field, item)).collect(joining(", ", "[", "]"));
    }
    if (!(value instanceof Message message)) {
      return ProtoOptions.print(field, value);
    }
    List<String> parts = new ArrayList<>();
    for (Map.Entry<FieldDescriptor, Object> part : message.getAllFields().entrySet()) {
      FieldDescriptor key = part.getKey();
      String name = key.isExtension() ? "[" + key.getFullName() + "]" : key.getName();
      parts.add(name + ": " + value(key, part.getValue()));
    }
    // A decimal's precision and scale have their value before their key.
    if (field.getFullName().equals("confluent.Meta.params")
        && (parts.contains("key: \"precision\"") || parts.contains("key: \"scale\""))) {
      Collections.reverse(parts);
    }
    return "{" + String.join(", ", parts) + "}";
  }
}
