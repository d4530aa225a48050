package dev.carryover.avro;

import static dev.carryover.avro.Fixture.children;
import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carried;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.ClassSecurityValidator;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;

/** Which classes the serde loads, from where, and which jars it needs. */
class ClassLoadingTest {
  private static final AtomicBoolean TRAP_LOADED = new AtomicBoolean();

  /** Only ever named by a writer's schema. */
  public static final class Trap {
    static {
      TRAP_LOADED.set(true);
    }

    public Trap(String unused) {}
  }

  private final Fixture topics = new Fixture();
  private final byte[] in =
      topics.message(
          schema(
              "record Order { string id; Status status; array<Item> items; } enum Status { NEW } record Item { string sku; int n; }"),
          "{id:'a',status:'NEW',items:[{sku:'x',n:1}]}");

  @Test
  void eachSerdeReturnsTheClassesOfItsOwnLoader() throws ClassNotFoundException {
    for (ClassLoader loader :
        List.of(new Reloader(), new Reloader(), getClass().getClassLoader())) {
      Class<? extends GenericRecord> type =
          loader.loadClass("shop.generated.Order").asSubclass(GenericRecord.class);

      GenericRecord order = editAndRepublish(type);

      assertThat(List.of(order, order.get("status"), children(order, "items").get(0)))
          .extracting(value -> value.getClass().getClassLoader())
          .containsOnly(loader);
    }
  }

  @Test
  void generatedClassNeedsNoTrustAndGainsNone() {
    assertThat(editAndRepublish(shop.generated.Order.class).getItems())
        .containsExactly(new shop.generated.Item("x"));

    assertThatThrownBy(() -> ClassSecurityValidator.validate(shop.generated.Item.class))
        .isInstanceOf(SecurityException.class);
  }

  @Test
  void classThatOnlyTheWriterNamesIsNotLoaded() {
    Schema writer =
        schema(
            "record Item { @java-class(\"%1$s\") string sku; @java-key-class(\"%1$s\") map<int> more; }"
                .formatted(Trap.class.getName()));
    byte[] item = topics.message(writer, "{sku:'x',more:{k:1}}");

    assertThat(read(topics.wrapping(shop.generated.Item.class), item).value().getSku())
        .isEqualTo(new Utf8("x"));
    assertThat(read(topics.serde(GenericRecord.class), item).get("sku"))
        .isInstanceOf(CharSequence.class)
        .hasToString("x");
    assertThat(TRAP_LOADED).isFalse();
  }

  @Test
  void writersTypeNameAloneLoadsNoClass() {
    byte[] item = topics.message(shop.generated.Item.getClassSchema(), "{sku:'x'}");

    assertThat(read(topics.dropping(Object.class, "carryover.types", "shop.typed"), item))
        .isInstanceOf(GenericData.Record.class);
  }

  @Test
  void avroUserGetsNoOtherFormatsJars() {
    // The tests' class path holds all that the module needs at run time, and more.
    List<String> jars =
        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
            .map(entry -> Path.of(entry).getFileName().toString())
            .toList();

    assertThat(jars)
        .anyMatch(jar -> jar.startsWith("kafka-clients-"))
        .noneMatch(
            jar ->
                jar.matches(
                    ".*(protobuf|thrift|json-?schema|json-sKema|everit|kotlin|scala|kafka-streams).*"));
  }

  private <T extends GenericRecord> T editAndRepublish(Class<T> type) {
    Serde<Carried<T>> serde = topics.wrapping(type);
    Carried<T> order = read(serde, in).edit(copy -> copy.put("id", "b"));
    topics.assertHolds(write(serde, order), "{id:'b',status:'NEW',items:[{sku:'x',n:1}]}");
    return order.value();
  }

  /** Defines the generated classes anew, as a development server does on a restart. */
  private static final class Reloader extends ClassLoader {
    Reloader() {
      super(ClassLoadingTest.class.getClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith("shop.generated.")) {
        return super.loadClass(name, resolve);
      }
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      try (InputStream file = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
        byte[] bytes = file.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
