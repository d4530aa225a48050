package dev.carryover.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.idl.IdlReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.assertj.core.api.AbstractThrowableAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * A registry of its own and two topics, "in" and "out". Apache Avro writes what the serde is given
 * and reads what it returns. Schemas are Avro IDL, and values are JSON whose names need no quotes.
 */
final class Fixture {
  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
          .build();

  private final String url = "mock://" + UUID.randomUUID();
  final SchemaRegistry registry = SchemaRegistry.open(config());

  Fixture() {
    registry.setCompatibility("in-value", Compatibility.NONE);
  }

  /** The registry's address, with these keys and values. */
  Map<String, Object> config(Object... pairs) {
    Map<String, Object> config = new HashMap<>(Map.of("schema.registry.url", url));
    config.put("application.id", "app");
    for (int i = 0; i < pairs.length; i += 2) {
      config.put((String) pairs[i], pairs[i + 1]);
    }
    return config;
  }

  <T> CarryoverSerde<T> serde(Class<T> type, Object... pairs) {
    return CarryoverSerde.of(type, config(pairs));
  }

  <T> CarryoverSerde<Carried<T>> wrapping(Class<T> type, Object... pairs) {
    return CarryoverSerde.wrapping(type, config(pairs));
  }

  <T> CarryoverSerde<T> dropping(Class<T> type, Object... pairs) {
    return CarryoverSerde.dropping(type, config(pairs));
  }

  CarryoverSerde<GenericRecord> generic(Schema reader) {
    return serde(GenericRecord.class, "carryover.value.schema", reader.toString());
  }

  /** The first type that the text declares, or the one that its {@code schema} line gives. */
  static Schema schema(String idl) {
    String main = idl.startsWith("schema ") ? "" : "schema " + idl.strip().split(" ", 3)[1] + ";";
    byte[] text = ("namespace shop; " + main + idl).getBytes(UTF_8);
    try {
      return new IdlReader().parse(new ByteArrayInputStream(text)).getMainSchema();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  int register(String subject, Schema schema) {
    return registry.register(subject, new SchemaText("AVRO", schema.toString()));
  }

  /** A message of topic "in". Fields that the JSON leaves out take their defaults. */
  byte[] message(Schema writer, String json) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(writer)
          .write(datum(writer, json), EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return framed(register("in-value", writer), out.toByteArray());
  }

  /** A message of topic "in" with exactly this body. */
  byte[] raw(Schema writer, String hex) {
    return framed(register("in-value", writer), HexFormat.of().parseHex(hex.replace(" ", "")));
  }

  static byte[] framed(int id, byte[] body) {
    return ByteBuffer.allocate(5 + body.length).put((byte) 0).putInt(id).put(body).array();
  }

  static int idOf(byte[] message) {
    return ByteBuffer.wrap(message).getInt(1);
  }

  static String body(byte[] message) {
    return HexFormat.ofDelimiter(" ").formatHex(message, 5, message.length);
  }

  Schema schemaOf(byte[] message) {
    SchemaText text = registry.schema(idOf(message)).orElseThrow();
    return new Schema.Parser(NameValidator.NO_VALIDATION).parse(text.text());
  }

  /** What Apache Avro makes of the message, which it must use up. */
  Object oracle(byte[] message, Schema reader) {
    // Given an array, Avro checks list lengths by the reader's element size, and refuses
    // promotions.
    InputStream stream =
        new BufferedInputStream(new ByteArrayInputStream(message, 5, message.length - 5));
    BinaryDecoder in = DecoderFactory.get().binaryDecoder(stream, null);
    GenericData data = new GenericData().setFastReaderEnabled(false);
    try {
      Object value = new GenericDatumReader<>(schemaOf(message), reader, data).read(null, in);
      assertThat(in.isEnd()).as("the body is used up").isTrue();
      return value;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Asserts all that a consumer with only the registry to go on finds in the message. */
  void assertHolds(byte[] message, String json) {
    String found = GenericData.get().toString(oracle(message, schemaOf(message)));
    assertThat(tree(found)).isEqualTo(tree(json));
  }

  static <T> T read(Serde<T> serde, byte[] message) {
    return serde.deserializer().deserialize("in", message);
  }

  static <T> byte[] write(Serde<T> serde, T value) {
    return serde.serializer().serialize("out", value);
  }

  static <T> byte[] republish(Serde<T> serde, byte[] message) {
    return write(serde, read(serde, message));
  }

  static <T> byte[] republish(Serde<T> serde, byte[] message, UnaryOperator<T> change) {
    return write(serde, change.apply(read(serde, message)));
  }

  static GenericRecord child(GenericRecord record, String field) {
    return (GenericRecord) record.get(field);
  }

  @SuppressWarnings("unchecked") // The caller knows the schema.
  static List<GenericRecord> children(GenericRecord record, String field) {
    return (List<GenericRecord>) record.get(field);
  }

  static AbstractThrowableAssert<?, ?> assertBadRecord(ThrowingCallable call, String... parts) {
    return assertThatThrownBy(call)
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll(parts);
  }

  static void assertRefused(ThrowingCallable call, String... parts) {
    assertThatThrownBy(call)
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContainingAll(parts);
  }

  static void assertBadConfig(ThrowingCallable call, String... parts) {
    assertThatThrownBy(call).isInstanceOf(ConfigException.class).hasMessageContainingAll(parts);
  }

  /** Apache Avro's generic value for the JSON. A union takes the first branch that fits. */
  static Object datum(Schema schema, String json) {
    return datum(schema, tree(json));
  }

  private static Object datum(Schema schema, JsonNode json) {
    return switch (schema.getType()) {
      case NULL -> null;
      case BOOLEAN -> json.booleanValue();
      case INT -> json.intValue();
      case LONG -> json.longValue();
      case FLOAT -> json.floatValue();
      case DOUBLE -> json.doubleValue();
      case STRING -> new Utf8(json.textValue());
      case BYTES -> ByteBuffer.wrap(json.textValue().getBytes(ISO_8859_1));
      case FIXED -> new GenericData.Fixed(schema, json.textValue().getBytes(ISO_8859_1));
      case ENUM -> new GenericData.EnumSymbol(schema, json.textValue());
      case ARRAY -> json.valueStream().map(each -> datum(schema.getElementType(), each)).toList();
      case MAP -> {
        Map<String, Object> map = new LinkedHashMap<>();
        json.forEachEntry((key, each) -> map.put(key, datum(schema.getValueType(), each)));
        yield map;
      }
      case RECORD -> {
        GenericRecordBuilder record = new GenericRecordBuilder(schema);
        json.forEachEntry(
            (name, each) -> record.set(name, datum(schema.getField(name).schema(), each)));
        yield record.build();
      }
      case UNION ->
          datum(
              schema.getTypes().stream().filter(each -> fits(each, json)).findFirst().orElseThrow(),
              json);
    };
  }

  private static boolean fits(Schema branch, JsonNode json) {
    return switch (branch.getType()) {
      case NULL -> json.isNull();
      case BOOLEAN -> json.isBoolean();
      case INT -> json.isInt();
      case LONG -> json.isIntegralNumber();
      case FLOAT, DOUBLE -> json.isNumber();
      case STRING, BYTES, FIXED, ENUM -> json.isTextual();
      case ARRAY -> json.isArray();
      case MAP, UNION -> json.isObject();
      case RECORD ->
          json.isObject()
              && json.propertyStream().allMatch(each -> branch.getField(each.getKey()) != null);
    };
  }

  private static JsonNode tree(String json) {
    try {
      return JSON.readTree(json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A schema in JSON whose names need no quotes, and need not be legal. */
  static Schema json(String text) {
    return new Schema.Parser(NameValidator.NO_VALIDATION)
        .setValidateDefaults(false)
        .parse(tree(text).toString());
  }
}
