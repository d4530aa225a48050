package dev.carryover.contract;

import static dev.carryover.contract.Oracle.AVRO;
import static dev.carryover.contract.Oracle.JSON;
import static dev.carryover.contract.Oracle.MSGPACK;
import static dev.carryover.contract.Oracle.PROTOBUF;
import static dev.carryover.contract.Oracle.THRIFT_BINARY;
import static dev.carryover.contract.Oracle.THRIFT_COMPACT;

import dev.carryover.contract.Type.Shape;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;

/** The kinds of value that a service can work with, and the formats of each. */
@SuppressWarnings("ImmutableEnumChecker") // The adapters keep no state.
enum Kind {
  JAVA_RECORD(new Adapters.JavaRecords(), Oracle.values()),
  LENT_PLACE(new Adapters.LentPlace(), Oracle.values()),
  PLAIN_CLASS(new Adapters.PlainClasses(), Oracle.values()),
  AVRO_CLASS(new Adapters.AvroClasses(), AVRO),
  AVRO_BUILDER(new Adapters.AvroBuilders(), AVRO),
  GENERIC_RECORD(new Adapters.GenericRecords(), AVRO),
  GENERATED_MESSAGE(new Adapters.GeneratedMessages(), PROTOBUF),
  DYNAMIC_MESSAGE(new Adapters.DynamicMessages(), PROTOBUF),
  BEAN(new Adapters.Beans(), JSON, MSGPACK),
  JSON_NODE(new Adapters.JsonNodes(), JSON, MSGPACK),
  THRIFT_CLASS(new Adapters.ThriftClasses(), THRIFT_COMPACT, THRIFT_BINARY),
  THRIFT_STRUCT(new Adapters.ThriftStructs(), THRIFT_COMPACT, THRIFT_BINARY);

  final Adapter adapter;
  private final List<Oracle> formats;

  Kind(Adapter adapter, Oracle... formats) {
    this.adapter = adapter;
    this.formats = List.of(formats);
  }

  /** Each format with each of its kinds. */
  static Stream<Arguments> all() {
    return Arrays.stream(values())
        .flatMap(kind -> kind.formats.stream().map(format -> Arguments.of(format, kind)));
  }

  /** The format's kind that needs no class of its own. */
  static Kind genericIn(Oracle format) {
    return Stream.of(GENERIC_RECORD, DYNAMIC_MESSAGE, JSON_NODE, THRIFT_STRUCT)
        .filter(kind -> kind.formats.contains(format))
        .findFirst()
        .orElseThrow();
  }

  boolean isMessage() {
    return this == GENERATED_MESSAGE || this == DYNAMIC_MESSAGE;
  }

  /** The configuration of a service that knows this shape. */
  Map<String, Object> config(Topics topics, Shape shape) {
    Oracle format = topics.format;
    Map<String, Object> config = new HashMap<>(topics.config);
    if (this == genericIn(format) && this != JSON_NODE) {
      config.put("carryover.value.schema", format.library.schema(shape).text());
    }
    return config;
  }
}
