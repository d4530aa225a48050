package dev.carryover.cli.records;

import static dev.carryover.cli.format.JsonText.NODES;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.cli.format.Plain;
import dev.carryover.spi.Body;
import dev.carryover.support.Fault;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** A line that has a whole record, and not only its value. Printing and reading share its forms. */
record Envelope(JsonNode line) {
  /** The members that say how a key or a value is encoded. */
  enum Side {
    KEY("key", "keySchema", "keyType", "keyFormat"),
    VALUE("value", "schema", "type", "format");

    final String payload;
    final String schema;
    final String type;
    final String format;

    Side(String payload, String schema, String type, String format) {
      this.payload = payload;
      this.schema = schema;
      this.type = type;
      this.format = format;
    }
  }

  static final String PARTITION = "partition";
  static final String OFFSET = "offset";
  static final String TIMESTAMP = "timestamp";
  static final String HEADERS = "headers";

  /** In place of "schema", when the value is printed in a reader's. */
  static final String WRITER_SCHEMA = "writerSchema";

  private static final List<String> MEMBERS =
      List.of(
          Side.VALUE.payload,
          Side.KEY.payload,
          HEADERS,
          TIMESTAMP,
          PARTITION,
          OFFSET,
          Side.VALUE.schema,
          Side.VALUE.type,
          Side.VALUE.format,
          Side.KEY.schema,
          Side.KEY.type,
          Side.KEY.format,
          WRITER_SCHEMA);

  /** Throws a {@link Fault} if the line is no envelope. */
  static Envelope of(JsonNode line) {
    Plain.members(
        line,
        (name, member) -> {
          if (!MEMBERS.contains(name)) {
            throw Plain.noSuchField("an envelope", MEMBERS);
          }
        });
    if (!line.has(Side.VALUE.payload)) {
      throw new Fault("the envelope has no \"value\". For a tombstone, give null");
    }
    return new Envelope(line);
  }

  static boolean looksLikeOne(JsonNode line) {
    return line.has(Side.VALUE.payload)
        && line.propertyStream().allMatch(member -> MEMBERS.contains(member.getKey()));
  }

  /** Reads a member, unless it is null or absent. */
  <T> @Nullable T read(String name, Function<JsonNode, T> reader) {
    try {
      return line.hasNonNull(name) ? reader.apply(line.get(name)) : null;
    } catch (Fault fault) {
      throw fault.in(name);
    }
  }

  @Nullable Integer partition() {
    return read(PARTITION, number -> (int) Plain.unsigned(number, Integer.SIZE - 1));
  }

  @Nullable Long timestamp() {
    return read(TIMESTAMP, Envelope::millis);
  }

  private static long millis(JsonNode time) {
    if (time.isNumber()) {
      long millis = Plain.unsigned(time, Long.SIZE - 1);
      Plain.requireLikelyTime(millis, ChronoUnit.MILLIS);
      return millis;
    }
    Instant instant = Plain.instant(time);
    if (instant.isBefore(Instant.EPOCH)
        || instant.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))
        || !Instant.ofEpochMilli(instant.toEpochMilli()).equals(instant)) {
      throw new Fault("Kafka's timestamps are whole milliseconds, from 1970 on");
    }
    return instant.toEpochMilli();
  }

  Headers headers() {
    Headers headers = new RecordHeaders();
    Function<JsonNode, Headers> addAll =
        object -> {
          Plain.members(
              object,
              (name, value) -> {
                var unused = Body.utf8(name); // Kafka would write half a surrogate pair as "?".
                headers.add(name, bytes(value));
              });
          return headers;
        };
    var unused =
        read(HEADERS, all -> all.isArray() ? Plain.elements(all, addAll) : addAll.apply(all));
    return headers;
  }

  /** An object or, if a name comes twice, an array with an object for each header. */
  static JsonNode print(List<Header> headers) {
    ObjectNode byName = NODES.objectNode();
    ArrayNode inOrder = NODES.arrayNode();
    for (Header header : headers) {
      JsonNode value = print(header.value());
      byName.set(header.key(), value);
      inOrder.addObject().set(header.key(), value);
    }
    return byName.size() == inOrder.size() ? byName : inOrder;
  }

  /** Bytes without a schema: a string if they are text, and else tagged Base64. */
  static JsonNode print(byte @Nullable [] bytes) {
    if (bytes == null) {
      return NODES.nullNode();
    }
    String text = new String(bytes, UTF_8);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '\uFFFD' || (c < ' ' && c != '\t' && c != '\n' && c != '\r')) {
        return Plain.tagged(Plain.BASE64, Plain.of(bytes));
      }
    }
    return NODES.textNode(text);
  }

  static boolean isBinary(JsonNode json) {
    return Plain.untagged(Plain.BASE64, json) != null;
  }

  static byte @Nullable [] bytes(JsonNode json) {
    if (isBinary(json)) {
      return Plain.bytes(json.get(Plain.BASE64));
    } else if (!json.isTextual() && !json.isNull()) {
      throw Plain.expected("a string or {\"@base64\": \"...\"}, as there is no schema", json);
    }
    return json.isNull() ? null : Body.utf8(json.textValue());
  }
}
