package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.BadRecordException;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** An edition's features, through generated classes, dynamic messages and Java records. */
class EditionsTest extends Fixture {
  private static final String FULL =
      """
      id: "p" weight: 0 label { text: "a" inner { text: "b" } } packed: [1, 2] expanded: [3, 4]
      size: LARGE raw: "r" speed: FAST labels { key: "k" value { text: "c" } }
      """;

  record Parcel(
      @Tag(1) String id,
      @Tag(2) @Nullable Integer weight,
      @Tag(3) @Nullable Integer count,
      @Tag(4) @Nullable Label label,
      @Tag(5) List<Integer> packed,
      @Tag(6) List<Integer> expanded,
      @Tag(11) double limit,
      UnknownFields unknown) {}

  record Label(@Tag(1) String text, UnknownFields unknown) {}

  @SchemaName("shop.Parcel")
  record Noted(
      @Tag(1) String id,
      @Tag(30) int stars,
      @Tag(31) @Nullable Integer rank,
      UnknownFields unknown) {}

  private static example.next.Parcel parcel(String text) throws IOException {
    return TextFormat.parse(text, example.next.Parcel.class);
  }

  private byte[] record(String text) throws IOException {
    return framed(source("in-value", "next", "parcel"), parcel(text).toByteArray());
  }

  @Test
  void generatedClassIsRegisteredWithItsFeatures() throws IOException {
    byte[] out = write(carrying(example.next.Parcel.class), parcel(FULL));

    assertThat(Protoc.meaning(byRegistry(out).getDescriptorForType().getFile()))
        .isEqualTo(Protoc.meaning(example.next.Parcel.getDescriptor().getFile()));
    assertThat(byRegistry(out).toByteString()).isEqualTo(parcel(FULL).toByteString());
    assertThat(read(carrying(example.next.Parcel.class), out)).isEqualTo(parcel(FULL));
  }

  @Test
  void generatedClassFindsTheSchemaThatWasRegisteredFromItsSource() {
    int id =
        registry.register(
            "out-value",
            new SchemaText(
                "PROTOBUF",
                """
        edition = "2024"; package shop; option features.field_presence = IMPLICIT;
        message Parcel { string note = 20; string id = 1 [features.field_presence = LEGACY_REQUIRED]; }
        """));
    config.put("auto.register.schemas", false);

    assertThat(
            id(
                write(
                    carrying(example.old.Parcel.class),
                    example.old.Parcel.newBuilder().setId("p").build())))
        .isEqualTo(id);
  }

  @Test
  void olderClassOfAnotherEditionKeepsEverythingAndAddsItsField() throws IOException {
    byte[] out =
        republish(
            wrapping(example.old.Parcel.class),
            record(FULL),
            read -> read.map(old -> old.toBuilder().setNote("n").build()));

    assertThat(shown(out)).isEqualTo(shown(record(FULL)) + " note: \"n\"");
  }

  @Test
  void recordReadsAndWritesByTheFeatures() throws IOException {
    Parcel read = read(carrying(Parcel.class), record(FULL));
    Parcel empty = read(carrying(Parcel.class), record("id: 'p'"));
    Label label = new Label("z", read.label().unknown());
    byte[] out =
        write(
            carrying(Parcel.class),
            new Parcel(
                "p", 0, 0, label, List.of(5, 6), List.of(7, 8), read.limit(), read.unknown()));

    assertThat(read.weight()).isZero();
    assertThat(empty.weight()).isNull();
    assertThat(empty.count()).isZero();
    assertThat(empty.limit()).isEqualTo(1e6);
    assertThat(body(out))
        .isEqualTo(
            parcel(FULL.replace("\"a\"", "'z'").replace("1, 2", "5, 6").replace("3, 4", "7, 8"))
                .toByteArray());
  }

  @Test
  void recordsOwnFieldsKeepTheirPresenceInTheWritersEdition() throws IOException {
    byte[] out =
        republish(
            carrying(Noted.class), record(FULL), read -> new Noted("p", 5, 0, read.unknown()));

    assertThat(shown(out)).isEqualTo(shown(record(FULL)) + " stars: 5 rank: 0");
    assertThat(registry.schema(id(out)).orElseThrow().text())
        .contains(
            "edition = \"2023\";",
            "int32 stars = 30 [features.field_presence = IMPLICIT];",
            "int32 rank = 31;");
  }

  @Test
  void closedEnumsAndUnverifiedTextAreReadAsProtobufJavaReadsThem() throws IOException {
    int id = source("in-value", "next", "parcel");
    byte[] odd = framed(id, "0a 01 70  38 09  42 01 ff  48 09");

    assertThat(byRegistry(odd).getUnknownFields())
        .isEqualTo(example.next.Parcel.parseFrom(body(odd)).getUnknownFields());
    assertThat(byRegistry(odd).getUnknownFields().asMap()).containsOnlyKeys(7, 9);
    assertThat(republish(wrapping(DynamicMessage.class), odd, same -> same)).isEqualTo(odd);
    assertThatThrownBy(() -> byRegistry(framed(id, "0a 01 ff")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("UTF-8");
    assertThatThrownBy(() -> byRegistry(framed(id, "10 01")))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("required");
  }
}
