package dev.carryover.integration;

import static dev.carryover.integration.AvroTexts.avro;
import static dev.carryover.integration.AvroTexts.field;
import static dev.carryover.integration.AvroTexts.optional;
import static dev.carryover.integration.AvroTexts.order;
import static dev.carryover.integration.AvroTexts.record;
import static dev.carryover.integration.AvroTexts.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.DeleteRefusedException;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every backend does. */
abstract class RegistryContract {
  private static final SchemaText V1 = order(required("a"));
  private static final SchemaText V2 = order(required("a"), optional("b"));

  private Map<String, String> config;
  private SchemaRegistry registry;

  /** The configuration of a new, empty registry. */
  abstract Map<String, String> newRegistry();

  @BeforeEach
  void open() {
    config = newRegistry();
    registry = SchemaRegistry.open(config);
  }

  @AfterEach
  void close() {
    registry.close();
  }

  @Test
  void anotherClientFindsWhatWasRegistered() {
    int first = registry.register("s", V1);
    int second = registry.register("s", V2);

    try (SchemaRegistry other = SchemaRegistry.open(config)) {
      assertThat(other.schema(first)).contains(V1);
      assertThat(other.schema(other.guid(second).orElseThrow())).contains(V2);
      assertThat(other.lookup("s", V1)).contains(new SchemaVersion("s", 1, first, V1));
      assertThat(other.version("s", 2)).contains(new SchemaVersion("s", 2, second, V2));
      assertThat(other.latest("s")).isEqualTo(other.version("s", 2));
      assertThat(other.versions("s")).containsExactly(1, 2);
    }
    assertThat(registry.subjects()).containsExactly("s");
  }

  @Test
  void whatDoesNotExistIsEmpty() {
    int id = registry.register("s", V1);

    assertThat(registry.schema(id + 1)).isEmpty();
    assertThat(registry.schema(-7)).isEmpty();
    assertThat(registry.schema(new UUID(1, 2))).isEmpty();
    assertThat(registry.guid(id + 1)).isEmpty();
    assertThat(registry.subjects(id + 1)).isEmpty();
    assertThat(registry.lookup("s", V2)).isEmpty();
    assertThat(registry.lookup("other", V1)).isEmpty();
    assertThat(registry.latest("other")).isEmpty();
    assertThat(registry.versions("other")).isEmpty();
    assertThat(List.of(-1, 0, 2)).allMatch(number -> registry.version("s", number).isEmpty());
    assertThat(registry.incompatibilities("other", V1)).isEmpty();
    assertThat(registry.incompatibilities("s", 9, avro("'int'"))).isEmpty();
    assertThat(registry.deleteSubject("other", false)).isEmpty();
    assertThat(registry.deleteVersion("s", 2, false)).isFalse();

    assertThat(registry.schema(registry.register("s", V2))).contains(V2);
  }

  @Test
  void knownContentKeepsItsIdAndDoesNotMoveLatest() {
    int id = registry.register("s", V1);
    registry.register("s", order(field("a", "'long'")));

    SchemaText respelled =
        avro("{ 'fields':[{'type':{'type':'int'},'name':'a'}], 'name':'Order', 'type':'record' }");
    assertThat(registry.register("s", respelled)).isEqualTo(id);
    assertThat(registry.incompatibilities("s", respelled)).isEmpty();
    assertThat(registry.versions("s")).containsExactly(1, 2);
    assertThat(registry.register("t", respelled)).isEqualTo(id);
    assertThat(registry.subjects(id)).containsExactly("s", "t");
  }

  @Test
  void docsAndStringHintsMakeADifferentSchema() {
    assertThat(
            List.of(
                registry.register("s", order(field("a", "'string'"))),
                registry.register("s", order(field("a", "'string','doc':'d'"))),
                registry.register(
                    "s", order(field("a", "{'type':'string','avro.java.string':'String'}")))))
        .doesNotHaveDuplicates();
  }

  @Test
  void orderOfPropertiesCountsOnlyAcrossSubjectsAndWithoutNormalizing() {
    SchemaText one = order(field("a", "'int','y':1,'x':2,'aliases':['q','p']"));
    SchemaText other = order(field("a", "'int','x':2,'y':1,'aliases':['q','p']"));
    int id = registry.register("s", one);

    assertThat(registry.register("s", other)).isEqualTo(id);
    assertThat(registry.register("t", other)).isNotEqualTo(id);

    Map<String, Object> normalizing = new HashMap<>(config);
    normalizing.put("normalize.schemas", "true");
    try (SchemaRegistry sorted = SchemaRegistry.open(normalizing)) {
      int shared = sorted.register("u", one);
      assertThat(sorted.register("v", other)).isEqualTo(shared);
      assertThat(sorted.schema(shared))
          .contains(order(field("a", "'int','aliases':['p','q'],'x':2,'y':1")));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "NONE,                true,  true,  true,  true",
    "BACKWARD,            false, true,  true,  true",
    "BACKWARD_TRANSITIVE, false, true,  false, true",
    "FORWARD,             true,  false, true,  true",
    "FORWARD_TRANSITIVE,  true,  false, true,  false",
    "FULL,                false, false, true,  true",
    "FULL_TRANSITIVE,     false, false, false, false"
  })
  void eachLevelChecksItsDirectionAndDepth(
      Compatibility level,
      boolean cannotReadLatest,
      boolean latestCannotRead,
      boolean cannotReadFirst,
      boolean firstCannotRead) {
    Map<SchemaText, Boolean> expected =
        Map.of(
            order(required("a"), optional("old"), required("fresh")), cannotReadLatest,
            order(optional("old")), latestCannotRead,
            order(required("a"), optional("old"), required("b")), cannotReadFirst,
            order(required("a")), firstCannotRead);
    registry.setCompatibility(level);

    expected.forEach(
        (candidate, accepted) -> {
          String subject = Broker.uniqueName("s");
          registry.register(subject, order(required("a"), required("old")));
          registry.setCompatibility(subject, Compatibility.NONE);
          registry.register(subject, order(required("a"), optional("old"), optional("b")));
          registry.setCompatibility(subject, null);

          assertThat(registry.incompatibilities(subject, candidate).isEmpty()).isEqualTo(accepted);
          if (accepted) {
            registry.register(subject, candidate);
          } else {
            assertRefused(Reason.INCOMPATIBLE, level.name(), subject, candidate);
          }
          assertThat(registry.versions(subject)).hasSize(accepted ? 3 : 2);
        });
  }

  @Test
  void aSubjectsLevelOverridesTheGlobalOne() {
    assertThat(registry.compatibility()).isEqualTo(Compatibility.BACKWARD);
    assertThat(registry.compatibility("s")).isEmpty();

    registry.setCompatibility("s", Compatibility.NONE);
    registry.register("s", V1);
    registry.register("s", avro("'int'"));

    assertThat(registry.compatibility("s")).contains(Compatibility.NONE);
    assertThat(registry.compatibility()).isEqualTo(Compatibility.BACKWARD);
  }

  @Test
  void aRefusalSaysWhichFieldAndWhy() {
    String lines = "['null',{'type':'array','items':%s}]";
    String state = "{'type':'enum','name':'State','symbols':[%s]}";
    registry.register(
        "s",
        order(
            field("lines", lines.formatted(record("Line", field("qty", "'long'")))),
            field("state", state.formatted("'NEW','PAID'")),
            field("note", "['null','string']")));
    SchemaText next =
        order(
            field("lines", lines.formatted(record("Line", required("qty"), required("sku")))),
            field("state", state.formatted("'NEW'")),
            field("note", "['null','int']"),
            field("kind", "{'type':'enum','name':'Kind','symbols':['A'],'default':'A'}"));

    assertThat(registry.incompatibilities("s", 1, next))
        .map(cause -> cause.replace("it cannot read data of version 1: ", ""))
        .containsExactly(
            "Order.lines[].qty: long cannot be read as int",
            "Order.lines[].sku: the writer lacks this field and the reader gives it no default",
            "Order.state: the reader's enum lacks the symbols [PAID] and has no default",
            "Order.note: no branch of the reader's union can read string",
            "Order.kind: the writer has no such enum field, and an enum's default is not its field's default");
    assertRefused(Reason.INCOMPATIBLE, "Order.lines[].sku", "s", next);
  }

  @Test
  void badInputIsRefusedWithItsCause() {
    assertRefused(Reason.INVALID, "Invalid AVRO schema", "s", avro("{"));
    assertRefused(Reason.INVALID, "Nowhere", "s", order(field("a", "'Nowhere'")));
    assertRefused(Reason.INVALID, "schema type \"XML\"", "s", new SchemaText("XML", "<a/>"));
    assertRefused(Reason.INVALID, "\"gone\"", "s", avro("'int'", new Reference("X", "gone", 1)));
    assertRefused(Reason.BAD_SUBJECT, "control characters", "a\nb", V1);
    assertRefused(Reason.BAD_SUBJECT, "cannot be named", "..", V1);
    assertThat(registry.subjects()).isEmpty();
  }

  @Test
  void schemasThatOlderAvroAcceptedAreStillAccepted() {
    SchemaText sloppy = order(field("first-name", "['null','string'],'default':7"));

    assertThat(registry.schema(registry.register("s", sloppy))).contains(sloppy);
  }

  @Test
  void aSubjectsNameIsOnlyText() {
    List<String> names = List.of("../../config", "a b+c", "a/b.proto", "x?y=1#z;w", "é%2F\\");

    names.forEach(name -> registry.register(name, V1));

    assertThat(registry.subjects()).isEqualTo(names);
    assertThat(names).allMatch(name -> registry.latest(name).orElseThrow().subject().equals(name));
  }

  @Test
  void twoReferencesShareAType() {
    String address = record("Address", required("zip"));
    var toAddress = new Reference("Address", "address", 1);
    registry.register("address", avro(address));
    int billing =
        registry.register("billing", avro(record("Billing", field("to", "'Address'")), toAddress));
    int shipping =
        registry.register(
            "shipping", avro(record("Shipping", field("to", "'Address'")), toAddress));
    String text = record("Order", field("b", "'Billing'"), field("s", "'Shipping'"));

    int id =
        registry.register(
            "order",
            avro(
                text,
                new Reference("Billing", "billing", -1),
                new Reference("Shipping", "shipping", 1)));

    SchemaText stored = registry.schema(id).orElseThrow();
    assertThat(stored.text()).isEqualTo(avro(text).text());
    assertThat(stored.references()).extracting(Reference::version).containsExactly(1, 1);
    assertThat(registry.referenced(stored).keySet())
        .containsExactly("Address", "Billing", "Shipping");
    assertThat(registry.referencedBy("address", 1)).containsExactly(billing, shipping);

    SchemaText selfContained =
        order(
            field("b", record("Billing", field("to", address))),
            field("s", record("Shipping", field("to", "'Address'"))));
    assertThat(registry.lookup("order", selfContained).map(SchemaVersion::id)).contains(id);
  }

  @Test
  void referencesThatSpellOutOneTypeMustAgree() {
    String address = record("Address", required("zip"));
    registry.register("b", avro(record("B", field("to", address))));
    registry.register("s", avro(record("S", field("to", address))));
    registry.register("odd", avro(record("S", field("to", record("Address")))));
    String text = record("Order", field("b", "'B'"), field("s", "'S'"));
    var toB = new Reference("B", "b", 1);

    assertThat(registry.register("order", avro(text, toB, new Reference("S", "s", 1))))
        .isPositive();
    assertRefused(
        Reason.INVALID,
        "define Address differently",
        "other",
        avro(text, toB, new Reference("S", "odd", 1)));
  }

  @Test
  void guidsAreConfluents() {
    registry.register("b-value", avro(record("B")));
    int plain = registry.register("s", avro("{'type':'string'}"));
    int referring =
        registry.register(
            "a", avro(record("A", field("b", "'B'")), new Reference("B", "b-value", 1)));

    assertThat(registry.guid(plain))
        .contains(UUID.fromString("095d71cf-1255-6b9d-5e33-0ad575b3df5d"));
    assertThat(registry.guid(referring))
        .contains(UUID.fromString("d4c123a4-cfc4-8a50-0963-11a5b831f0ef"));
  }

  @Test
  void aSoftDeleteHidesAVersionAndKeepsItsId() {
    registry.register("s", V1);
    int id = registry.register("s", V2);

    assertThat(registry.deleteVersion("s", 2, false)).isTrue();

    assertThat(registry.versions("s")).containsExactly(1);
    assertThat(registry.versions("s", true)).containsExactly(1, 2);
    assertThat(registry.lookup("s", V2)).isEmpty();
    assertThat(registry.lookup("s", V2, true))
        .isEqualTo(registry.version("s", 2, true))
        .isPresent();
    assertThat(registry.subjects(id)).isEmpty();
    assertThat(registry.schema(id)).contains(V2);
    assertThat(registry.incompatibilities("s", order(field("b", "'string','default':''"))))
        .isEmpty();

    assertThat(registry.register("s", V2)).isEqualTo(id);
    assertThat(registry.versions("s", true)).containsExactly(1, 3);
  }

  @Test
  void aPermanentDeleteFollowsASoftOneAndNeverFreesAnId() {
    int id = registry.register("s", V1);
    registry.setCompatibility("s", Compatibility.FULL);
    assertThat(registry.schema(id)).isPresent();

    assertKept(
        DeleteRefusedException.Reason.NOT_SOFT_DELETED, () -> registry.deleteSubject("s", true));
    assertKept(
        DeleteRefusedException.Reason.NOT_SOFT_DELETED, () -> registry.deleteVersion("s", 1, true));
    assertThat(registry.deleteSubject("s", false)).containsExactly(1);
    assertThat(registry.subjects()).isEmpty();
    assertThat(registry.subjects(true)).containsExactly("s");
    assertKept(
        DeleteRefusedException.Reason.ALREADY_SOFT_DELETED,
        () -> registry.deleteSubject("s", false));
    assertKept(
        DeleteRefusedException.Reason.ALREADY_SOFT_DELETED,
        () -> registry.deleteVersion("s", 1, false));
    assertThat(registry.deleteSubject("s", true)).containsExactly(1);

    assertThat(registry.schema(id)).isEmpty();
    assertThat(registry.compatibility("s")).isEmpty();
    assertThat(registry.register("s", V2)).isNotEqualTo(id);
    assertThat(registry.versions("s", true)).containsExactly(1);
    assertThat(registry.register("t", V1)).isEqualTo(id);
  }

  @Test
  void aReferencedVersionCannotBeDeleted() {
    registry.register("b", avro(record("B")));
    SchemaText referrer = avro(record("A", field("b", "'B'")), new Reference("B", "b", 1));
    registry.register("a", referrer);

    assertKept(DeleteRefusedException.Reason.REFERENCED, () -> registry.deleteSubject("b", false));
    registry.deleteSubject("a", false);
    registry.deleteSubject("b", false);
    assertKept(
        DeleteRefusedException.Reason.REFERENCED, () -> registry.deleteVersion("b", 1, true));
    assertThat(registry.referenced(referrer)).containsOnlyKeys("B");
    assertRefused(Reason.INVALID, "subject \"b\"", "new", referrer);
  }

  @Test
  void aReadOnlyRegistryAnswersWhatItHasAndChangesNothing() {
    int id = registry.register("s", V1);
    assertThat(registry.mode(null)).contains(RegistryMode.READWRITE);
    registry.setMode(null, RegistryMode.READONLY);

    assertThat(registry.register("s", V1)).isEqualTo(id);
    assertNotPermitted("READONLY", () -> registry.register("s", V2));
    assertNotPermitted("READONLY", () -> registry.deleteSubject("s", false));
    assertNotPermitted("READONLY", () -> registry.setCompatibility(Compatibility.NONE));
    assertNotPermitted("READONLY", () -> registry.setCompatibility("s", Compatibility.NONE));

    registry.setMode("s", RegistryMode.READWRITE);
    assertThat(registry.mode("s")).contains(RegistryMode.READWRITE);
    assertThat(registry.register("s", V2)).isNotEqualTo(id);
    registry.setMode("s", null);
    assertThat(registry.mode("s")).isEmpty();
    assertNotPermitted("READONLY", () -> registry.deleteVersion("s", 2, false));
  }

  @Test
  void anImportKeepsItsIdVersionAndText() {
    var spaced = new SchemaVersion("s", 7, 100, avro(" " + V1.text()));
    var incompatible = new SchemaVersion("s", 3, 50, avro("'int'"));
    assertNotPermitted("needs IMPORT", () -> registry.importVersion(spaced, null));
    registry.setMode(null, RegistryMode.IMPORT);

    registry.importVersion(spaced, null);
    registry.importVersion(spaced, null);
    registry.importVersion(incompatible, null);

    assertThat(registry.latest("s")).contains(spaced);
    assertThat(registry.version("s", 3)).contains(incompatible);
    assertThat(registry.register("s", V1)).isEqualTo(100);
    assertNotPermitted("needs READWRITE", () -> registry.register("s", V2));
    registry.setMode(null, null);
    assertThat(registry.register("s", V2)).isEqualTo(101);
    assertThat(registry.versions("s")).containsExactly(3, 7, 8);
  }

  @Test
  void anImportedSchemaHasItsIdInANewSubjectToo() {
    String text = "{ 'type': 'int', 'note': '%s' }";
    registry.setMode(null, RegistryMode.IMPORT);
    registry.importVersion(new SchemaVersion("old", 1, 100, avro(text.formatted("a b"))), null);
    registry.setMode(null, null);

    assertThat(registry.register("new", avro(text.formatted("a b")))).isEqualTo(100);
    assertThat(registry.register("compact", avro("{'type':'int','note':'a b'}"))).isEqualTo(100);
    assertThat(registry.register("other", avro(text.formatted("ab")))).isEqualTo(101);
    assertThat(registry.schema(100)).contains(avro(text.formatted("a b")));
  }

  @Test
  void anImportNeverGivesAnIdOrVersionASecondSchema() {
    int id = registry.register("s", V1);
    int retired = registry.register("gone", avro("'int'"));
    registry.deleteSubject("gone", false);
    registry.deleteSubject("gone", true);
    registry.setMode(null, RegistryMode.IMPORT);

    for (int taken : List.of(id, retired)) {
      assertNotPermitted(
          "belongs to another schema",
          () -> registry.importVersion(new SchemaVersion("t", 1, taken, V2), null));
    }
    assertNotPermitted(
        "has a version 1 already",
        () -> registry.importVersion(new SchemaVersion("s", 1, 9, V2), null));
  }

  @Test
  void aGuidResolvesWhileAnyOfItsIdsDoes() {
    registry.setMode(null, RegistryMode.IMPORT);
    registry.importVersion(new SchemaVersion("s", 1, 1, V1), null);
    registry.importVersion(new SchemaVersion("t", 1, 2, V1), null);
    registry.deleteSubject("t", false);
    registry.deleteSubject("t", true);

    assertThat(registry.schema(registry.guid(1).orElseThrow())).contains(V1);
  }

  @Test
  void metadataIsPartOfASchemasIdentityAndPassesToTheNextVersion() {
    var metadata =
        new SchemaMetadata(Map.of("Order.a", Set.of("PII")), Map.of("owner", "ann"), Set.of());
    int plain = registry.register("s", V1);
    int noted = registry.register("s", V1, metadata);

    assertThat(noted).isNotEqualTo(plain).isEqualTo(registry.register("s", V1, metadata));
    assertThat(registry.guid(noted)).isNotEqualTo(registry.guid(plain));
    assertThat(registry.metadata(plain)).isEmpty();
    assertThat(registry.metadata(noted)).contains(metadata);
    assertThat(registry.register("s", V1)).isEqualTo(noted);
    assertThat(registry.metadata(registry.register("s", V2))).contains(metadata);
  }

  private static void assertNotPermitted(String message, Executable change) {
    assertThatExceptionOfType(SchemaRefusedException.class)
        .isThrownBy(change::execute)
        .withMessageContaining(message)
        .returns(Reason.NOT_PERMITTED, SchemaRefusedException::reason);
  }

  @Test
  void threadsRegisteringAtOnceAgree() {
    List<Integer> ids =
        IntStream.range(0, 40)
            .parallel()
            .mapToObj(n -> registry.register("s", order(optional("f" + n % 10))))
            .toList();

    assertThat(ids.subList(0, 10)).doesNotHaveDuplicates().isEqualTo(ids.subList(30, 40));
    assertThat(registry.versions("s")).hasSize(10);
  }

  private void assertRefused(Reason reason, String message, String subject, SchemaText schema) {
    assertThatExceptionOfType(SchemaRefusedException.class)
        .isThrownBy(() -> registry.register(subject, schema))
        .withMessageContaining(message)
        .returns(reason, SchemaRefusedException::reason);
  }

  private static void assertKept(DeleteRefusedException.Reason reason, Executable delete) {
    assertThatExceptionOfType(DeleteRefusedException.class)
        .isThrownBy(delete::execute)
        .returns(reason, DeleteRefusedException::reason);
  }
}
