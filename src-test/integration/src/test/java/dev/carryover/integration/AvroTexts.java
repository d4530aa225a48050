package dev.carryover.integration;

import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.util.List;

/** Short ways to spell Avro schemas. Single quotes stand for double ones. */
final class AvroTexts {
  private AvroTexts() {}

  static SchemaText avro(String text, Reference... references) {
    return new SchemaText("AVRO", text.replace('\'', '"'), List.of(references));
  }

  static String record(String name, String... fields) {
    return "{'type':'record','name':'%s','fields':[%s]}".formatted(name, String.join(",", fields));
  }

  static SchemaText order(String... fields) {
    return avro(record("Order", fields));
  }

  static String field(String name, String type) {
    return "{'name':'%s','type':%s}".formatted(name, type);
  }

  static String required(String name) {
    return field(name, "'int'");
  }

  static String optional(String name) {
    return field(name, "'int','default':0");
  }
}
