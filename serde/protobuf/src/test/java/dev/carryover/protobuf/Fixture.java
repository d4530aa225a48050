package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.serialization.Serde;

/** A registry of its own for each test, and the bytes of other people's serializers. */
class Fixture {
  final Map<String, Object> config =
      new HashMap<>(
          Map.of("schema.registry.url", "mock://" + UUID.randomUUID(), "application.id", "app"));
  final SchemaRegistry registry = SchemaRegistry.open(config);

  int register(String subject, String text) {
    return registry.register(subject, new SchemaText("PROTOBUF", text));
  }

  /** Registers a proto3 file with this content. */
  int proto3(String subject, String content) {
    return register(subject, "syntax = \"proto3\"; package shop; " + content);
  }

  /** Registers one of the tests' files from its source. */
  int source(String subject, String version, String file) {
    return source(subject, Path.of("src/test/proto", version), "shop/" + file + ".proto");
  }

  /** Registers a file and, each under its path, the files that it imports. */
  int source(String subject, Path root, String file) {
    return registry.register(subject, withReferences(root, file));
  }

  private SchemaText withReferences(Path root, String file) {
    String text;
    try {
      text = Files.readString(root.resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Reference> references =
        text.lines()
            .filter(line -> line.startsWith("import ") && !line.contains("google/"))
            .map(line -> line.split("\"", -1)[1])
            .map(
                path -> {
                  SchemaText imported = withReferences(root, path);
                  registry.register(path, imported);
                  return new Reference(
                      path, path, registry.lookup(path, imported).orElseThrow().version());
                })
            .toList();
    return new SchemaText("PROTOBUF", text, references);
  }

  /** A record of the file's first message. */
  static byte[] framed(int id, byte[] body) {
    return ByteBuffer.allocate(6 + body.length)
        .put((byte) 0)
        .putInt(id)
        .put((byte) 0)
        .put(body)
        .array();
  }

  static byte[] framed(int id, String hex) {
    return framed(id, hex(hex));
  }

  static byte[] hex(String hex) {
    return HexFormat.of().parseHex(hex.replace(" ", ""));
  }

  static int id(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  static byte[] body(byte[] record) {
    assertThat(record[5]).isZero();
    return Arrays.copyOfRange(record, 6, record.length);
  }

  /** The record as a consumer sees it that has only the registry to go on. */
  DynamicMessage byRegistry(byte[] record) {
    return CarryoverSerde.of(
            DynamicMessage.class, Map.of("schema.registry.url", config.get("schema.registry.url")))
        .deserializer()
        .deserialize("any", record);
  }

  /** The same as text, in which an undeclared field shows as a number. */
  String shown(byte[] record) {
    return TextFormat.printer().emittingSingleLine(true).printToString(byRegistry(record)).strip();
  }

  void assertDeclared(byte[] record) {
    assertThat(shown(record)).doesNotContainPattern("(^| )\\d+:|UNKNOWN_ENUM");
  }

  static <T> T read(Serde<T> serde, byte[] record) {
    return serde.deserializer().deserialize("in", record);
  }

  static <T> byte[] write(Serde<T> serde, T value) {
    return serde.serializer().serialize("out", value);
  }

  static <T> byte[] republish(Serde<T> serde, byte[] record, UnaryOperator<T> change) {
    return write(serde, change.apply(read(serde, record)));
  }

  <T> Serde<T> carrying(Class<T> type) {
    return CarryoverSerde.of(type, config);
  }

  <T> Serde<Carried<T>> wrapping(Class<T> type) {
    return CarryoverSerde.wrapping(type, config);
  }

  <T> Serde<T> dropping(Class<T> type) {
    return CarryoverSerde.dropping(type, config);
  }

  /** A record of the next version of {@code Order}, from text format. */
  byte[] nextOrder(String text) throws IOException {
    return framed(source("in-value", "next", "order"), order(text).toByteArray());
  }

  static example.next.Order order(String text) throws IOException {
    return TextFormat.parse(text, example.next.Order.class);
  }

  /** The record by protobuf-java's generated code, once its schema is seen to declare all of it. */
  example.next.Order arrived(byte[] record) throws IOException {
    assertDeclared(record);
    return example.next.Order.parseFrom(body(record));
  }
}
