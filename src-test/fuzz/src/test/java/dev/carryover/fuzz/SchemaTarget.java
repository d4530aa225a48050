package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.unlessBad;
import static dev.carryover.fuzz.Topic.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.spi.Format;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;

/** Offers a schema to a parser and to a registry, then reads and writes records under it. */
final class SchemaTarget implements Target {
  private static final String OTHER_SUBJECT = "other";

  private final Library library;
  private final List<byte[]> bodies;
  private final Format format;
  private final Topic topic;
  private final Serde<Object> generic;
  private final Serde<Order> carrying;
  private final Serde<Order.Stamped> stamping;

  SchemaTarget(Library library) {
    this.library = library;
    bodies = library.seeds();
    format = library.implementation();
    topic = new Topic(library);
    topic.registry.register(OTHER_SUBJECT, library.schema());
    stamping = CarryoverSerde.of(Order.Stamped.class, topic.config());
    generic = CarryoverSerde.of(Object.class, topic.config());
    carrying = CarryoverSerde.of(Order.class, topic.config());
  }

  @Override
  public List<byte[]> seeds() {
    return Stream.concat(Stream.of(library.schema().text()), library.otherSchemas().stream())
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    String text = new String(input, UTF_8);
    try {
      // Another vendor's registry may hand out a text that ours would have refused.
      format.parse(new SchemaText(format.schemaType(), text), Map.of(), null);
    } catch (Fault refused) {
      return false;
    }
    int id;
    try {
      id = topic.register(text);
    } catch (SchemaRefusedException refused) {
      return false;
    }
    bodies.forEach(body -> republish(topic.record(id, body)));
    try {
      compare(id);
      return true;
    } catch (SchemaRefusedException refused) {
      return false;
    } finally {
      topic.registry.setCompatibility(Compatibility.NONE);
      topic.registry.deleteSubject(Topic.SUBJECT, false);
      topic.registry.deleteSubject(Topic.SUBJECT, true);
    }
  }

  private void compare(int id) {
    SchemaRegistry registry = topic.registry;
    SchemaText stored = registry.schema(id).orElseThrow();
    SchemaVersion version = registry.lookup(Topic.SUBJECT, stored).orElseThrow();
    assertThat(version.id()).as("the id of the stored text").isEqualTo(id);
    registry.setCompatibility(Compatibility.FULL);
    assertThat(registry.incompatibilities(Topic.SUBJECT, version.version(), stored))
        .as("with itself")
        .isEmpty();
    // Any verdict will do, but there must be one.
    registry.incompatibilities(OTHER_SUBJECT, stored);
    registry.warnings(OTHER_SUBJECT, stored);
  }

  /** A serializer remembers ids, so what it wrote must outlive the deletion of the subject. */
  private byte[] kept(byte[] record) {
    int id = ByteBuffer.wrap(record).getInt(1);
    topic.registry.register("kept-" + id, topic.registry.schema(id).orElseThrow());
    return record;
  }

  private void republish(byte[] in) {
    unlessBad(() -> write(generic, read(generic, in)));
    unlessBad(() -> write(carrying, read(carrying, in)))
        .ifPresent(out -> assertThat(out).as("untouched").isEqualTo(in));
    unlessBad(() -> write(carrying, read(carrying, in).withId("changed")))
        .ifPresent(out -> assertThat(read(carrying, kept(out)).id()).isEqualTo("changed"));
    unlessBad(() -> write(stamping, read(stamping, in).stamped()))
        .ifPresent(out -> assertThat(read(stamping, kept(out)).stamp()).isEqualTo("seen"));
  }
}
