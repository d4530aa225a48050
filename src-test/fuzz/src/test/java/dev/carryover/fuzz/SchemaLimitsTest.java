package dev.carryover.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Schemas on both sides of the limits of docs/limits.md, in the heap that the page names. */
@Tag("small-heap")
class SchemaLimitsTest {
  private static final int SIZE = 4 << 20;

  @ParameterizedTest
  @EnumSource
  void size(Language language) {
    String largest = language.documented(SIZE);
    assertThat(largest).hasSize(SIZE);
    // No registry takes it here, since one in memory would keep it for the tests that follow.
    SchemaRules rules = language.library.implementation().rules();
    var stored = new Source(rules.canonical(new Source(largest, Map.of()), false), Map.of());
    assertThat(rules.incompatibilities(stored, stored)).isEmpty();
    assertThat(language.parse(largest).text().text()).hasSize(SIZE);
    assertRefused(language, largest + " ", "over 4194304 characters");
  }

  /** A megabyte is the smallest stack that a JVM gives a thread by default. */
  @ParameterizedTest
  @EnumSource
  void nesting(Language language) {
    var used =
        CompletableFuture.supplyAsync(
            () -> language.accepts(language.linked(995, 1)),
            task -> new Thread(null, task, "small-stack", 1 << 20).start());
    assertThat(used.join()).isTrue();
  }

  @ParameterizedTest
  @EnumSource(names = "THRIFT", mode = EnumSource.Mode.EXCLUDE)
  void deeperNesting(Language language) {
    assertRefused(language, language.linked(1000, 1), "over 1000 deep");
    assertRefused(language, language.linked(5000, 1), "over 1000 deep");
  }

  @Test
  void nestingOfExactlyTheLimitIsTaken() {
    // The order holds T0, which holds the others.
    assertThat(Language.PROTOBUF.parse(Language.PROTOBUF.linked(998, 1)).declares("T998")).isTrue();
    assertRefused(Language.PROTOBUF, Language.PROTOBUF.linked(999, 1), "over 1000 deep");
  }

  @ParameterizedTest
  @EnumSource
  void wideTypeIsUsed(Language language) {
    assertThat(language.accepts(language.wide(Language.each(3000, language.field, "")))).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void faultBelowTypesThatDoubleAtEachStepIsFound(Language language) {
    String schema = language.linked(40, 2);
    Topic topic = new Topic(language.library);
    topic.register(schema);
    topic.registry.setCompatibility(Compatibility.BACKWARD);
    var changed = new SchemaText(language.library.schema().type(), language.withOtherEnd(schema));
    assertThat(language.accepts(schema)).isTrue();
    assertThat(topic.registry.incompatibilities(Topic.SUBJECT, changed)).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void longName(Language language) {
    String name = "T" + "x".repeat(1000);
    String schema =
        language == Language.JSON
            ? "{\"$id\":\"urn:" + name + "\"}"
            : language.linked(1, 1).replace("T0", name);
    assertRefused(language, schema, "name has over 1000 characters");
  }

  @Test
  void alternatives() {
    String fixed = "{\"type\":\"fixed\",\"name\":\"F%d\",\"size\":1}";
    assertThat(Language.AVRO.accepts("[" + Language.each(1000, fixed, ",") + "]")).isTrue();
    assertRefused(Language.AVRO, "[" + Language.each(1001, fixed, ",") + "]", "1000 alternatives");
    String members = Language.each(1001, Language.PROTOBUF.field, "");
    assertRefused(
        Language.PROTOBUF,
        Language.PROTOBUF.wide("oneof o {" + members + "}"),
        "1000 alternatives");
  }

  @Test
  void protobufTypes() {
    new Topic(Language.PROTOBUF.library).register(Language.each(10_000, "message M%d {}", ""));
    assertRefused(
        Language.PROTOBUF,
        Language.each(100_000, "message M%d {}", ""),
        "10000 messages and enums");
  }

  @Test
  void chainOfReferences() {
    Topic topic = new Topic(Language.JSON.library);
    topic.registry.register("s0", new SchemaText("JSON", "{}"));
    for (int i = 1; i <= 1000; i++) {
      topic.registry.register("s" + i, referringTo("s" + (i - 1)));
    }
    assertThatThrownBy(() -> topic.registry.register("last", referringTo("s1000")))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("over 1000 references");
  }

  private static SchemaText referringTo(String subject) {
    return new SchemaText("JSON", "{}", List.of(new Reference(subject, subject, 1)));
  }

  @Test
  void wideJsonUnionIsComparedInAnyOrderAndGivenUpIfNothingMatches() {
    String use = "{'$ref':'#/$defs/U%d'}";
    String types = Language.each(1000, "'U%1$d':{'properties':{'k':{'const':%1$d}}}", ",");
    String reversed = Language.each(1000, i -> use.formatted(1001 - i), ",");
    Topic topic = new Topic(Language.JSON.library);
    topic.register(union(Language.each(1000, use, ","), types).text());
    topic.registry.setCompatibility(Compatibility.FULL);

    assertThat(topic.registry.incompatibilities(Topic.SUBJECT, union(reversed, types))).isEmpty();
    SchemaText other = union(reversed, types.replace("'const':", "'const':-"));
    assertThat(topic.registry.incompatibilities(Topic.SUBJECT, other))
        .hasSize(2)
        .allMatch(cause -> cause.contains("too many steps"));
  }

  private static SchemaText union(String alternatives, String types) {
    String text = "{'anyOf':[%s],'$defs':{%s}}".formatted(alternatives, types);
    return new SchemaText("JSON", text.replace('\'', '"'));
  }

  /** By a registry, and by a serde that is given the schema. */
  private static void assertRefused(Language language, String schema, String why) {
    Topic topic = new Topic(language.library);
    assertThatThrownBy(() -> topic.register(schema))
        .isInstanceOfSatisfying(
            SchemaRefusedException.class, e -> assertThat(e.reason()).isEqualTo(Reason.TOO_LARGE))
        .hasMessageContaining(why);
    assertThatThrownBy(() -> language.parse(schema)).hasMessageContaining(why);
  }
}
