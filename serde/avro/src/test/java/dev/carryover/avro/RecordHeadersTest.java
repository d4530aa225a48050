package dev.carryover.avro;

import static dev.carryover.avro.Fixture.assertBadConfig;
import static dev.carryover.avro.Fixture.assertBadRecord;
import static dev.carryover.avro.Fixture.idOf;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.UUID;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Confluent's second framing, which names the schema by its GUID in a record header. */
class RecordHeadersTest {
  private static final String ID_FORMS = "io.confluent.kafka.serializers.schema.id.";
  private static final String HEADER = "__value_schema_id";

  record Name(String first, String last, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Name fresh = new Name("A", "B", UnknownFields.none());
  private final byte[] in =
      topics.message(
          schema("record Name { string first; string last; string title; }"),
          "{first:'A',last:'B',title:'Dr'}");
  private final Serde<Name> names = topics.serde(Name.class);

  @Test
  void guidHeaderIsWrittenOnRequestAndReadByDefault() {
    Serde<Name> serde =
        topics.serde(
            Name.class, "value.schema.id.serializer", ID_FORMS + "HeaderSchemaIdSerializer");
    Headers headers = new RecordHeaders().add(HEADER, new byte[] {0, 0, 0, 0, 99});

    byte[] out = serde.serializer().serialize("out", headers, read(serde, in));

    assertThat(out).isEqualTo(bare());
    assertThat(headers.headers(HEADER)).extracting(Header::value).containsExactly(guid());
    assertThat(write(names, names.deserializer().deserialize("out", headers, out))).isEqualTo(in);
    assertBadConfig(() -> write(serde, fresh), "without headers");
  }

  @Test
  void guidOfAKeyIsTheDigestOfItsSchema() {
    Headers headers = new RecordHeaders();

    CarryoverSerde.forKeys(
            String.class,
            topics.config("key.schema.id.serializer", ID_FORMS + "HeaderSchemaIdSerializer"))
        .serializer()
        .serialize("out", headers, "k");

    assertThat(headers.lastHeader("__key_schema_id").value())
        .asHexString()
        .isEqualToIgnoringCase("01095d71cf12556b9d5e330ad575b3df5d");
  }

  @Test
  void eitherFormIsReadInEitherPlaceAndTheLastHeaderCounts() {
    Deserializer<Name> reader = names.deserializer();
    Name expected = read(names, in);

    assertThat(
            reader.deserialize(
                "in",
                new RecordHeaders().add(HEADER, new byte[] {9}).add(HEADER, Arrays.copyOf(in, 5)),
                bare()))
        .isEqualTo(expected);
    assertThat(
            reader.deserialize(
                "in", ByteBuffer.allocate(12 + in.length).put(guid()).put(bare()).array()))
        .isEqualTo(expected);
    assertThat(reader.deserialize("in", new RecordHeaders().add(HEADER, null), in))
        .isEqualTo(expected);
  }

  @Test
  void inheritedHeaderIsRemovedOnWrite() {
    for (Name value : Arrays.asList(fresh, null)) {
      Headers headers =
          new RecordHeaders()
              .add(HEADER, guid())
              .add("trace", new byte[1])
              .add("__key_schema_id", guid());

      names.serializer().serialize("out", headers, value);

      assertThat(headers).extracting(Header::key).containsExactly("trace", "__key_schema_id");
    }
  }

  @Test
  void headerThatAnotherSerializerLeftBehindDoesNotMislead() {
    byte[] out = write(names, fresh);
    Headers stale = new RecordHeaders().add(HEADER, guid());

    assertThat(names.deserializer().deserialize("out", stale, out)).isEqualTo(fresh);
  }

  @Test
  void prefixDeserializerIgnoresHeaders() {
    Serde<Name> serde =
        topics.serde(
            Name.class, "value.schema.id.deserializer", ID_FORMS + "PrefixSchemaIdDeserializer");

    assertBadRecord(
        () ->
            serde.deserializer().deserialize("in", new RecordHeaders().add(HEADER, guid()), bare()),
        "magic byte");
  }

  @Test
  void badHeaderIsABadRecord() {
    byte[] unknown = new byte[17];
    unknown[0] = 1;

    assertBadRecord(
        () ->
            names
                .deserializer()
                .deserialize("in", new RecordHeaders().add(HEADER, new byte[] {7}), bare()),
        HEADER);
    assertBadRecord(
        () ->
            names
                .deserializer()
                .deserialize("in", new RecordHeaders().add(HEADER, unknown), bare()),
        "GUID " + new UUID(0, 0),
        "no such schema");
  }

  private byte[] bare() {
    return Arrays.copyOfRange(in, 5, in.length);
  }

  private byte[] guid() {
    return HexFormat.of()
        .parseHex("01" + topics.registry.guid(idOf(in)).orElseThrow().toString().replace("-", ""));
  }
}
