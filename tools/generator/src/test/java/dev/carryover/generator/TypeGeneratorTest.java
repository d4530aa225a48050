package dev.carryover.generator;

import static dev.carryover.generator.Workshop.at;
import static dev.carryover.generator.Workshop.resource;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the types look like, and what they do with schemas that Java has trouble with. */
class TypeGeneratorTest {
  private static final ObjectMapper JSON = new ObjectMapper();

  @TempDir Path folder;
  private Workshop shop;

  @BeforeEach
  void open() {
    shop = new Workshop(folder);
  }

  @AfterEach
  void close() throws IOException {
    shop.close();
  }

  @Test
  void aRecordReadsAsIfWrittenByHand() throws Exception {
    Sources sources = shop.generate(resource("order.avsc"), "com.shop", null);

    assertThat(names(sources))
        .containsExactly("Card", "Cash", "Item", "Order", "OtherPayment", "Payment", "Status");
    assertThat(sources.notes()).isEmpty();
    assertThat(text("com/shop/Order"))
        .endsWith(
            """
            /**
             * What a customer bought.
             *
             * @param status Where it is now.
             */
            @NullMarked
            @SchemaName("shop.Order")
            public record Order(
                @SchemaName("order_id") @Alias("id") UUID orderId,
                @Default("NEW") Status status,
                @Default("3.00") @Decimal(precision = 9, scale = 2) BigDecimal total,
                @Precision(ChronoUnit.MILLIS) Instant placed,
                @Default("2024-01-31") LocalDate due,
                @Nullable String coupon,
                @Default("[]") List<Item> items,
                Payment payment,
                @Nullable Order replaces,
                UnknownFields unknown) {
            }
            """);
    assertThat(text("com/shop/Payment"))
        .contains("public sealed interface Payment permits Card, Cash, OtherPayment {");
  }

  @Test
  void defaultsCountAndTheDerivedSchemaIsCompatibleWithItsSource() throws Exception {
    SchemaText source = resource("order.avsc");
    shop.generate(source, "shop", null);
    shop.compile();
    var sparse =
        avro(
            "Order",
            "{'name':'id','type':'string'},{'name':'placed','type':{'type':'long','logicalType':'timestamp-millis'}},"
                + "{'name':'payment','type':{'type':'record','name':'Cash','fields':[]}}");
    String id = new UUID(1, 2).toString();
    byte[] record = Workshop.frame(shop.register(sparse).id(), ("H" + id + "\2").getBytes(UTF_8));
    var serde = shop.serde(CarryoverSerde::dropping, "shop.Order", Map.of());

    Object order = serde.deserializer().deserialize("in", record);
    Schema derived =
        new Schema.Parser().parse(shop.schemaOf(serde.serializer().serialize("out", order)).text());

    assertThat(order)
        .hasToString(
            "Order[orderId=%s, status=NEW, total=3.00, placed=1970-01-01T00:00:00.001Z, due=2024-01-31, coupon=null, items=[], payment=Cash[unknown=UnknownFields[]], replaces=null, unknown=UnknownFields[]]",
            id);
    Schema original = new Schema.Parser().parse(source.text());
    assertThat(
            SchemaCompatibility.checkReaderWriterCompatibility(original, derived)
                .getResult()
                .getIncompatibilities())
        .isEmpty();
    assertThat(derived.getFields())
        .extracting(Schema.Field::defaultVal)
        .containsExactlyElementsOf(
            original.getFields().stream().map(Schema.Field::defaultVal).toList());
  }

  @Test
  void oneofsAndUnionsOfRecordsAreSealed() throws Exception {
    shop.generate(resource("order.proto"), "p", null);
    shop.generate(resource("order.thrift"), "t", null);
    shop.compile();

    assertThat(text("p/Order"))
        .contains(
            "@Tag(3) List<OrderLine> lines,",
            "@Tag(4) @Nullable Instant placed,",
            "@Tag(5) @Nullable Integer rank,",
            "@Tag(6) Map<String, Long> counts,",
            "    @Nullable Payment payment,",
            "@Tag(9) @Nullable String email,",
            "@Tag(11) @Nullable BigDecimal total,",
            "@Tag(12) @Nullable LocalDate due,");
    assertThat(text("t/Contact")).contains("public record Contact(");
    // Field 7 is a card whose field 1 is "42". In Thrift, the status is 9, which the enum lacks.
    byte[] message = {0x3a, 4, 0x0a, 2, '4', '2'};
    byte[] struct = {0x18, 0, 0x15, 18, 0x2c, 0x1c, 0x18, 2, '4', '2', 0, 0, 0};
    Object fromProtobuf =
        Workshop.republish(
            shop.serde("p.Order"),
            Workshop.frame(shop.register(resource("order.proto")).id(), message, 0));
    Object fromThrift =
        Workshop.republish(
            shop.serde("t.Order"),
            Workshop.frame(shop.register(resource("order.thrift")).id(), struct, 0x11, 4));
    assertThat(at(fromProtobuf, "payment", "last4")).isEqualTo("42");
    assertThat(at(fromThrift, "payment", "last4")).isEqualTo("42");
    assertThat(at(fromThrift, "status")).hasToString("UNRECOGNIZED");
  }

  @Test
  void textOfASchemaStaysText() throws Exception {
    SchemaText schema = resource("awkward.json");
    JsonNode properties = JSON.readTree(schema.text()).get("properties");
    Sources sources = shop.generate(schema, "a", null);
    shop.compile();

    Object read =
        Workshop.republish(
            shop.serde(CarryoverSerde::of, "a.AwkwardOne", Map.of("carryover.format", "json")),
            Workshop.frame(shop.register(schema).id(), "{\"a Tag\":{},\"new\":1}".getBytes(UTF_8)));

    assertThat(sources.files().keySet()).allMatch(file -> file.getParent().equals(Path.of("a")));
    assertThat(read.getClass().getDeclaredFields()).hasSize(properties.size() + 1);
    Map<String, Object> values = new HashMap<>();
    for (RecordComponent component : read.getClass().getRecordComponents()) {
      SchemaName given = component.getAnnotation(SchemaName.class);
      values.put(
          given == null ? component.getName() : given.value(), at(read, component.getName()));
    }
    properties.forEachEntry(
        (name, property) ->
            assertThat(Objects.toString(values.get(name), null))
                .as(name)
                .matches(
                    value ->
                        !property.has("default")
                            || property.get("default").asText().equals(value)));
    assertThat(at(read, "aTag", "of", 0)).isEqualTo(properties.at("/text/default").asText());
    assertThat(values).containsKeys("unknownFields");
    assertThat(text("a/AwkwardOne"))
        .contains("String class_,", "String field9Lives,")
        .doesNotContain("\u202e");
  }

  @Test
  void aNameThatAvroRefusesPointsToTheFormatSetting() throws Exception {
    String[] schemas = {
      "{'title':'T','properties':{'unit-price':{'type':'string'}}}",
      "{'title':'T','properties':{'status':{'enum':['in transit']}}}",
      "{'title':'sale line','properties':{'sku':{'type':'string'}}}"
    };
    for (int i = 0; i < schemas.length; i++) {
      shop.generate(new SchemaText("JSON", schemas[i].replace('\'', '"')), "p" + i, null);
    }
    shop.compile();

    for (String type : new String[] {"p0.T", "p1.T", "p2.SaleLine"}) {
      assertThatThrownBy(() -> shop.serde(type)).hasMessageContaining("set carryover.format");
    }
  }

  @Test
  void onlyKeepsThePathsAndAllOfWhatTheyEndAt() throws Exception {
    Sources narrow =
        shop.generate(
            resource("order.avsc"), "a", null, "orderId", "status", "items.sku", "replaces");
    shop.generate(resource("order.proto"), "b", "Order", "payment.last4", "lines");
    shop.compile();

    assertThat(names(narrow)).containsExactly("Item", "Order", "Status");
    assertThat(components("a.Order"))
        .containsExactly("orderId", "status", "items", "replaces", "unknown");
    assertThat(components("a.Item")).containsExactly("sku", "unknown");
    assertThat(components("b.Order")).containsExactly("lines", "payment", "unknown");
    assertThat(components("b.OrderLine")).containsExactly("sku", "unknown");
    assertThat(shop.load("b.Payment").getPermittedSubclasses()).hasSize(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "order.avsc  |       | items.skew | no field \"skew\". The fields there are: sku, quantity",
        "order.avsc  |       | coupon.x   | no field \"x\". The fields there are: none",
        "order.avsc  | Bill  | status     | no type Bill, only shop.Order",
        "order.proto |       | status     | Say with --type",
        "order.proto | Line  | sku        | shop.Order.Line, shop.Refund.Line"
      })
  void aPathOrTypeThatIsUnclearIsRefused(String file, String type, String path, String message) {
    assertThatThrownBy(() -> shop.generate(resource(file), "a", type, path))
        .hasMessageContaining(message);
  }

  @Test
  void whatNoTypeHoldsIsCarriedAndExplained() throws Exception {
    SchemaText schema =
        avro(
            "Odd",
            "{'name':'id','type':['int','string']},{'name':'nothing','type':'null'},{'name':'salt','type':'bytes','default':'ab'},"
                + "{'name':'body','type':['string',{'type':'record','name':'Text','fields':[]}]}");
    Sources sources = shop.generate(schema, "a", null);
    shop.compile();

    Workshop.republish(
        shop.serde("a.Odd"),
        Workshop.frame(shop.register(schema).id(), new byte[] {2, 2, 'x', 0, 0, 2, 'y'}));
    assertThat(sources.notes())
        .containsExactly(
            "Odd.id is left out, and is carried as an unknown field: no sealed type can permit int and string",
            "Odd.nothing is left out, and is carried as an unknown field: its type has no value but null",
            "Body cannot permit string, so its @Fallback stands for such a value and carries it",
            "Odd.salt has a default that @Default cannot state, so it is null where the writer lacks it");
  }

  @ParameterizedTest
  @CsvSource({"120, true", "121, false", "600, false"})
  void aRecordTooWideForAConstructorIsAClass(int width, boolean isRecord) throws Exception {
    SchemaText avro = avro("Wide", repeat(width, "{'name':'f_%d','type':'long'}", ","));
    String properties =
        repeat(width, "'f_%d':{'type':'integer','format':'int64','default':7}", ",");
    var json =
        new SchemaText(
            "JSON", "{'title':'Wide','properties':{%s}}".formatted(properties).replace('\'', '"'));
    Sources sources = shop.generate(avro, "a", null);
    shop.generate(json, "j", null);
    shop.compile();
    byte[] ones = new byte[width];
    Arrays.fill(ones, (byte) 2);

    Object fromAvro =
        Workshop.republish(shop.serde("a.Wide"), Workshop.frame(shop.register(avro).id(), ones));
    Object fromJson =
        Workshop.republish(
            shop.serde("j.Wide"),
            Workshop.frame(shop.register(json).id(), "{\"f_99\":1,\"x\":2}".getBytes(UTF_8)));

    assertThat(fromAvro).hasFieldOrPropertyWithValue("f99", 1L);
    assertThat(fromJson)
        .hasFieldOrPropertyWithValue("f99", 1L)
        .hasFieldOrPropertyWithValue("f98", 7L);
    assertThat(fromAvro.getClass().isRecord()).isEqualTo(isRecord);
    assertThat(sources.notes()).hasSize(isRecord ? 0 : 1);
  }

  @Test
  void aTopLevelTypeWithoutANameGetsOne() throws Exception {
    var events =
        new SchemaText(
            "AVRO", "[%s,%s]".formatted(avro("Paid", "").text(), avro("Sent", "").text()));
    var untitled =
        new SchemaText("JSON", "{\"properties\":{\"address\":{\"required\":[\"zip\"]}}}");

    assertThat(names(shop.generate(events, "a", "Event")))
        .containsExactly("Event", "OtherEvent", "Paid", "Sent");
    assertThat(names(shop.generate(untitled, "b", null))).containsExactly("Address", "Untitled");
    assertThatThrownBy(() -> shop.generate(new SchemaText("AVRO", "\"int\""), "c", null))
        .hasMessageContaining("no record or enum");
    shop.compile();
    Object sent =
        Workshop.republish(
            shop.serde("a.Event"), Workshop.frame(shop.register(events).id(), new byte[] {2}));
    assertThat(sent).isInstanceOf(shop.load("a.Sent"));
  }

  @Test
  void onlyGeneratedFilesThatChangedAreReplaced() throws Exception {
    shop.generate(resource("order.avsc"), "a", null);
    Files.setLastModifiedTime(folder.resolve("a/Status.java"), FileTime.fromMillis(0));
    shop.generate(resource("order.avsc"), "a", null, "status");
    assertThat(Files.getLastModifiedTime(folder.resolve("a/Status.java")).toMillis()).isZero();

    Files.writeString(folder.resolve("a/Status.java"), "enum Status {}");
    assertThatThrownBy(() -> shop.generate(resource("order.avsc"), "a", null))
        .hasMessageContaining("Status.java exists and was not generated");
    assertThat(text("a/Status")).isEqualTo("enum Status {}");
    assertThat(text("a/Order")).doesNotContain("coupon");
  }

  private static SchemaText avro(String name, String fields) {
    return new SchemaText(
        "AVRO",
        "{'type':'record','name':'%s','fields':[%s]}".formatted(name, fields).replace('\'', '"'));
  }

  private static String repeat(int count, String pattern, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> pattern.replace("%d", "" + i))
        .collect(joining(separator));
  }

  private String text(String type) throws IOException {
    return Files.readString(folder.resolve(type + ".java"));
  }

  private static Stream<String> names(Sources sources) {
    return sources.files().keySet().stream()
        .map(file -> file.getFileName().toString().replace(".java", ""));
  }

  private Stream<String> components(String type) throws ClassNotFoundException {
    return Stream.of(shop.load(type).getRecordComponents()).map(RecordComponent::getName);
  }
}
