package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.spi.Formats;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FindingsTest {
  private static Source source(String type, String body) {
    String whole =
        switch (type) {
          case "AVRO" -> "{'type':'record','name':'Order','fields':[{'name':'a','type':%s}]}";
          case "PROTOBUF" -> "syntax = 'proto3'; message Order { %s; }";
          case "THRIFT" -> "struct Order { %s }";
          default -> "{'type':'object','properties':{%s}}";
        };
    return new Source(whole.formatted(body).replace('\'', '"'), Map.of());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          AVRO | {'type':'array','items':'long'} | {'type':'array','items':'int'} | TYPE_CHANGED | a[] | Order.a[]: long cannot be read as int
          AVRO | 'bytes' | 'string' | NARROWED | a | NARROWED: Order.a is string and was bytes in old.txt, so bytes that are not UTF-8 are garbled
          PROTOBUF | int32 a = 1 | string a = 1 | FIELD_SCALAR_KIND_CHANGED | Order.a | FIELD_SCALAR_KIND_CHANGED: Order.a was int32 and is string
          PROTOBUF | int64 a = 1 | int32 a = 1 | NARROWED | Order.a | NARROWED: Order.a is int32 and cannot hold every int64 of old.txt
          THRIFT | 1: i32 a | 2: i32 a | NUMBER_CHANGED | Order.a | Order.a: its id is 2, and the writer's is 1
          THRIFT | 1: i32 a | 1: i32 b | NUMBER_REUSED | Order.b | Order.b reuses the id 1, which was i32 a in old.txt
          JSON | 'a/b: c':{'items':{}} | 'a/b: c':{'items':{'maxLength':1}} | CONSTRAINT_TIGHTENED | a/b: c[] | #/properties/a/b: c/items: maxLength was added or tightened
          JSON | 'a':{} | 'a':{'required':['b']} | REQUIRED_FIELD_ADDED | a.b | #/properties/a: the reader requires "b", which has no default, and the writer may leave it out
          """)
  void aFindingSaysWhatAndWhere(
      String type, String before, String after, Code code, String path, String message) {
    SchemaRules rules = Formats.forSchemaType(type).rules();
    Source old = source(type, before);
    Source next = source(type, after);

    List<Finding> findings = new ArrayList<>(rules.incompatibilities(next, old));
    findings.addAll(rules.warnings(next, new TreeMap<>(Map.of(1, old)), version -> "old.txt"));

    assertThat(findings)
        .map(Finding::code, Finding::path, Finding::message)
        .containsExactly(tuple(code, path, message));
    assertThat(message).endsWith(" " + findings.get(0).detail());
  }
}
