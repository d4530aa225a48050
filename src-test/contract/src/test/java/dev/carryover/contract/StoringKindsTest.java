package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.BadRecordException;
import dev.carryover.Carried;
import dev.carryover.UnknownFields;
import dev.carryover.contract.Type.Field;
import dev.carryover.registry.SchemaText;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Records and enhanced classes go through Jackson and Java serialization, and lose nothing. */
@ParameterizedClass(name = "{0} {1}")
@MethodSource("kinds")
class StoringKindsTest {
  private static final Field ID = Shop.FIRST.order().field("id");

  @Parameter(0)
  Oracle format;

  @Parameter(1)
  Kind kind;

  @AutoClose private Topics topics;
  @AutoClose private Service service;

  static Stream<Arguments> kinds() {
    return Kind.all()
        .filter(
            each ->
                Set.of(Kind.JAVA_RECORD, Kind.AVRO_CLASS, Kind.THRIFT_CLASS)
                    .contains(each.get()[1]));
  }

  @BeforeEach
  void start() throws Exception {
    topics = new Topics(format);
    service = new Service(topics, kind, Shop.FIRST.order(), false);
  }

  private static Map<String, Object> item(String id, String state, String serial) {
    return Map.of(
        "id",
        id,
        "state",
        state,
        "serial",
        serial,
        "maker",
        Map.of("name", "Acme", "city", "hometown"));
  }

  private byte[] input() throws Exception {
    return topics.produce(
        Shop.THIRD.order(),
        Map.of(
            "id", "own-id",
            "gift", item("card", "NEW", "S0"),
            "items", List.of(item("mug", "LOST", "serial-1"), item("mug", "NEW", "serial-2")),
            "spares", Map.of("red", item("lid", "NEW", "S3")),
            "steps", List.of("NEW", "RETURNED", "OTHER"),
            "coupon", "SPRING",
            "note", "private"));
  }

  @ParameterizedTest
  @EnumSource
  void untouchedValueKeepsItsSchemaAndValues(Storage storage) throws Exception {
    byte[] in = input();
    Object order = service.read(in);
    Object back = storage.andBack(storage.andBack(order));

    byte[] out = service.write("out", back);

    assertThat(topics.values(out)).isEqualTo(topics.values(in));
    assertThat(Topics.id(out)).isEqualTo(Topics.id(in));
    assertThat(UnknownFields.of(back))
        .isEqualTo(UnknownFields.of(order))
        .hasSameHashCodeAs(UnknownFields.of(order));
    assertThat(UnknownFields.of(back).names()).containsExactlyInAnyOrder("coupon", "note");
  }

  @ParameterizedTest
  @EnumSource
  void nothingMaskedOrRemovedIsStored(Storage storage) throws Exception {
    Object masked = service.with(service.read(input()), ID, "*");
    masked = Carried.of(masked).without("items.serial").value();
    for (String path : List.of("gift.maker.city", "items.maker.city", "spares.maker.city")) {
      masked = Carried.of(masked).without(path).value();
    }
    masked = kind.adapter.without(masked, "note").orElseThrow();

    assertThat(storage.exposed(masked))
        .contains("SPRING", "Acme", "S3")
        .doesNotContain("own-id", "serial-", "hometown", "private");
    assertThat(topics.values(service.write("out", storage.andBack(masked))))
        .isEqualTo(topics.values(service.write("out", masked)));
  }

  @ParameterizedTest
  @EnumSource
  void valueOfAWrapperHasLostItsOwnFieldToo(Storage storage) throws Exception {
    Object order = service.read(input());
    Carried<Object> less = Carried.of(order).without("note");

    assertThat(storage.exposed(less.value())).contains("SPRING").doesNotContain("private");
    assertThat(storage.exposed(order)).contains("private");
    assertThat(topics.values(service.write("out", less.value())))
        .isEqualTo(topics.values(service.write("out", less)));
  }

  @Test
  void pathIntoPartsIsAppliedByJacksonAndRefusedByJavaSerialization() throws Exception {
    Object order = kind.adapter.without(service.read(input()), "items.serial").orElseThrow();

    assertThat(Storage.JACKSON.exposed(order)).contains("S3").doesNotContain("serial-");
    assertThat(topics.values(service.write("out", Storage.JACKSON.andBack(order))))
        .isEqualTo(topics.values(service.write("out", order)));
    assertThatThrownBy(() -> Storage.JAVA.put(order))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("Carried.of");
  }

  @Test
  void mapperWithoutTheModuleShowsNothingAndItsTextIsNotReadBack() throws Exception {
    Object order = service.read(input());
    ObjectMapper web = new ObjectMapper().findAndRegisterModules();
    String property = kind == Kind.JAVA_RECORD ? "unknown" : "carryover$unknown";
    JsonNode response = web.valueToTree(order);

    assertThat(response.findValuesAsText(property))
        .hasSizeGreaterThanOrEqualTo(5)
        .containsOnly("withheld");
    assertThat(response.toString()).contains("own-id").doesNotContain("SPRING", "coupon", "AQAA");
    assertThatThrownBy(() -> web.treeToValue(response, order.getClass()))
        .hasMessageContaining("UnknownFieldsModule");
    assertThat(UnknownFields.of(web.readValue(Storage.JACKSON.put(order), order.getClass())))
        .isEqualTo(UnknownFields.of(order));
  }

  @Test
  void notedPathIsStoredOnceAWrapperHasAppliedIt() throws Exception {
    Object noted = kind.adapter.without(service.read(input()), "items.serial").orElseThrow();
    Object applied = Carried.of(noted).without("items.serial").without("note").value();

    assertThat(Storage.JAVA.exposed(applied)).contains("S3").doesNotContain("serial-", "private");
  }

  @Test
  void restoredValueCanLoseFields() throws Exception {
    Object order = service.read(input());
    Carried<?> less =
        Carried.of(Storage.JAVA.andBack(order)).without("note").without("items.serial");

    assertThat(topics.values(service.write("out", less)))
        .isEqualTo(
            topics.values(
                service.write("out", Carried.of(order).without("note").without("items.serial"))));
    assertThatThrownBy(() -> Storage.JAVA.put(less.value()))
        .hasMessageContaining("removed after they were restored");
  }

  @Test
  void anotherRegistryRefusesIt() throws Exception {
    Object order = Storage.JAVA.andBack(service.read(input()));

    try (Topics other = new Topics(format)) {
      assertThatThrownBy(() -> other.write("out", order))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("has no schema id 1");
      other.register("in", Shop.SECOND.order());
      assertThatThrownBy(() -> other.write("out", order))
          .isInstanceOf(BadRecordException.class)
          .hasMessageContaining("has another schema id 1");
    }
  }

  /** Another JVM wrote the golden file, which has the schema, a record, and its value as stored. */
  @Test
  void goldenValuesOpenAndAreStoredAlike() throws Exception {
    JsonNode golden;
    try (InputStream file = getClass().getResourceAsStream("stored/values-1.json")) {
      golden = Storage.MAPPER.readTree(file).get(format + " " + kind);
    }
    topics.registry.register(
        "in-value", new SchemaText(golden.get("type").asText(), golden.get("schema").asText()));
    byte[] record = golden.get("record").binaryValue();
    Object read = service.read(record);

    for (Object value :
        List.of(
            Storage.MAPPER.treeToValue(golden.get("jackson"), read.getClass()),
            Storage.JAVA.get(golden.get("java").binaryValue(), read.getClass()))) {
      assertThat(topics.values(service.write("out", value))).isEqualTo(topics.values(record));
    }
    assertThat(Storage.MAPPER.readTree(Storage.JACKSON.put(read))).isEqualTo(golden.get("jackson"));
  }
}
