package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.registry.Compatibility;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The carry rules that hold for every kind of value, each shown by one example. */
@ParameterizedClass(name = "{0} {1}")
@MethodSource("dev.carryover.contract.Kind#all")
class EveryKindTest {
  private static final Shape KNOWN = Shop.FIRST.order();
  private static final Shape WRITER = Shop.THIRD.order();
  private static final Field ITEMS = KNOWN.field("items");
  private static final Field STEPS = KNOWN.field("steps");

  @Parameter(0)
  Oracle format;

  @Parameter(1)
  Kind kind;

  @AutoClose private Topics topics;
  @AutoClose private Service service;

  @BeforeEach
  void start() throws Exception {
    topics = new Topics(format);
    topics.registry.setCompatibility(Compatibility.NONE);
    topics.register("out", WRITER);
    service = new Service(topics, kind, KNOWN, false);
  }

  private Object read(Map<String, Object> fields) throws Exception {
    return service.read(topics.produce(WRITER, order(fields)));
  }

  private static Map<String, Object> order(Map<String, Object> fields) {
    Map<String, Object> order =
        Trees.members(
            Map.of(
                "id", "o", "items", List.of(), "spares", Map.of(), "steps", List.of(), "note", ""));
    order.putAll(fields);
    return order;
  }

  private static Map<String, Object> mug(String serial) {
    return Map.of("id", "mug", "state", "OTHER", "serial", serial);
  }

  private String arrives(Object held) {
    return topics.show(service.write("out", held));
  }

  @Test
  void equalItemsOfTwoOrdersKeepTheirOwnFields() throws Exception {
    Object first = read(Map.of("items", List.of(mug("S1"))));
    List<Object> both = service.list(first, ITEMS);
    both.addAll(service.list(read(Map.of("items", List.of(mug("S2")))), ITEMS));

    assertThat(arrives(service.with(first, ITEMS, both)))
        .isEqualTo("id=o items.0.id=mug items.0.serial=S1 items.1.id=mug items.1.serial=S2");
  }

  @Test
  void rebuiltItemsKeepTheirFieldsWhenTheOneBeforeThemGoes() throws Exception {
    Object order = read(Map.of("items", List.of(mug("S1"), mug("S2"), mug("S3"))));
    List<Object> items = service.list(order, ITEMS);
    items.remove(0);
    for (int i = 0; i < items.size(); i++) {
      items.set(i, service.with(items.get(i), Shop.FIRST.item().field("id"), "cup"));
    }

    assertThat(arrives(service.with(order, ITEMS, items)))
        .isEqualTo("id=o items.0.id=cup items.0.serial=S2 items.1.id=cup items.1.serial=S3");
  }

  @Test
  void withoutRemovesFromAValueThatWasLogged() throws Exception {
    Object order = read(Map.of("note", "secret", "items", List.of(mug("secret")), "coupon", "X"));
    assertThat(order.toString()).isNotEmpty();

    byte[] out = service.write("out", Service.without(order, "note").without("items[].serial"));

    assertThat(topics.show(out)).isEqualTo("coupon=X id=o items.0.id=mug");
    assertThat(Topics.text(out)).doesNotContain("secret");
  }

  @Test
  void withoutReachesThePartsOfANewValue() throws Exception {
    Map<String, Object> item = Model.with(mug("secret"), "warehouse", "W1");
    List<Object> items = service.list(read(Map.of("items", List.of(item))), ITEMS);
    Object fresh = service.with(kind.adapter.blank(KNOWN), KNOWN.field("id"), "n");
    fresh = service.with(service.with(fresh, ITEMS, items), STEPS, List.of());
    fresh = service.with(fresh, KNOWN.field("spares"), Map.of());
    topics.config.put("use.latest.version", true);
    topics.config.put("latest.compatibility.strict", false);

    byte[] out = topics.write("out", Service.without(fresh, "items.serial"));

    assertThat(topics.show(out)).isEqualTo("id=n items.0.id=mug items.0.warehouse=W1");
    assertThat(Topics.text(out)).doesNotContain("secret");
  }

  @Test
  void malformedPathIsRefused() throws Exception {
    Object order = read(Map.of("note", "secret"));

    for (String path : List.of("", "note.", ".note", "items[.serial", "items..serial")) {
      assertThatThrownBy(() -> Service.without(order, path), path)
          .isInstanceOf(IllegalArgumentException.class);
    }
  }

  @Test
  void unknownSymbolSurvivesChangesAroundIt() throws Exception {
    Object order = read(Map.of("steps", List.of("NEW", "LOST", "OTHER")));
    List<Object> longer = service.list(order, STEPS);
    longer.add(longer.get(0));
    List<Object> shorter = service.list(order, STEPS);
    shorter.remove(0);

    assertThat(arrives(service.with(order, STEPS, longer)))
        .isEqualTo("id=o steps.0=NEW steps.1=LOST steps.3=NEW");
    assertThat(arrives(service.with(order, STEPS, shorter))).isEqualTo("id=o steps.0=LOST");
  }

  @Test
  @SuppressWarnings("unchecked") // A serializer takes a value of any type.
  void droppingWritesNothingOutsideItsSchema() throws Exception {
    Class<Object> type = (Class<Object>) kind.adapter.type(KNOWN);
    byte[] in =
        topics.produce(WRITER, order(Map.of("note", "secret", "items", List.of(mug("secret")))));
    // With no reader's schema, a generic value has all the writer's fields as its own.
    Object whole =
        kind == Kind.genericIn(format) ? topics.read(type, in) : Service.valueOf(service.read(in));
    Map<String, Object> config = kind.config(topics, KNOWN);
    if (kind == Kind.JSON_NODE) {
      config.put("carryover.value.schema", format.library.schema(KNOWN).text());
    }

    try (var dropping = CarryoverSerde.dropping(type, config)) {
      byte[] out = dropping.serializer().serialize("narrow", whole);

      assertThat(topics.show(out)).isEqualTo("id=o items.0.id=mug");
      assertThat(Topics.text(out)).doesNotContain("secret");
      assertThat(topics.schemaOf(out).text()).doesNotContain("note", "serial");
    }
  }

  @Test
  void misspeltModeIsRefusedByEveryFactory() throws Exception {
    Class<?> type = kind.adapter.type(KNOWN);
    Map<String, Object> config = kind.config(topics, KNOWN);
    config.put("carryover.unknown.fields", "dorp");

    assertThat(
            List.<Runnable>of(
                () -> CarryoverSerde.of(type, config),
                () -> CarryoverSerde.wrapping(type, config),
                () -> CarryoverSerde.dropping(type, config)))
        .allSatisfy(
            factory ->
                assertThatThrownBy(factory::run)
                    .isInstanceOf(ConfigException.class)
                    .hasMessageContaining("dorp"));
  }
}
