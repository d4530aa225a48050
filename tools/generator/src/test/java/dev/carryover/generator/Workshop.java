package dev.carryover.generator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.support.Names;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** Generates and compiles types in a folder, and has a registry for their records. */
final class Workshop implements AutoCloseable {
  private final Path folder;
  private final Map<String, Object> config =
      Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
  private final SchemaRegistry registry = SchemaRegistry.open(config);
  private final List<Runnable> closers = new ArrayList<>();
  private URLClassLoader loader;

  Workshop(Path folder) {
    this.folder = folder;
  }

  static SchemaText resource(String name) throws IOException {
    Map<String, String> types =
        Map.of("avsc", "AVRO", "proto", "PROTOBUF", "thrift", "THRIFT", "json", "JSON");
    return new SchemaText(
        types.get(Names.simple(name)), Files.readString(Path.of("src/test/resources", name)));
  }

  SchemaView view(SchemaText schema) {
    return ServiceLoader.load(Format.class).stream()
        .map(ServiceLoader.Provider::get)
        .filter(format -> format.schemaType().equals(schema.type()))
        .findFirst()
        .orElseThrow()
        .parse(schema, registry.referenced(schema), null)
        .view();
  }

  Sources generate(SchemaText schema, String packageName, String type, String... only)
      throws IOException {
    Sources sources =
        new TypeGenerator(packageName, TypeGenerator.Language.JAVA, type, List.of(only))
            .generate(view(schema), "untitled");
    sources.writeTo(folder);
    return sources;
  }

  /** Compiles all that was generated, and fails on any warning, also about Javadoc. */
  void compile() throws IOException {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-Xlint:all,-path",
                "-Xdoclint:all,-missing",
                "-Werror",
                "-proc:none",
                "-encoding",
                "UTF-8"));
    try (Stream<Path> files = Files.walk(folder)) {
      files.map(Path::toString).filter(name -> name.endsWith(".java")).forEach(arguments::add);
    }
    var output = new ByteArrayOutputStream();
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, output, output, arguments.toArray(String[]::new));
    assertThat(output.toString(UTF_8)).isEmpty();
    assertThat(status).isZero();
    loader =
        new URLClassLoader(
            new java.net.URL[] {folder.toUri().toURL()}, getClass().getClassLoader());
  }

  @SuppressWarnings("unchecked") // The tests know these classes only as objects.
  Class<Object> load(String name) throws ClassNotFoundException {
    return (Class<Object>) loader.loadClass(name);
  }

  /** Under a subject of its own. */
  SchemaVersion register(SchemaText schema) {
    String subject = UUID.randomUUID() + "-value";
    registry.register(subject, schema);
    return registry.latest(subject).orElseThrow();
  }

  static String topicOf(SchemaVersion version) {
    return version.subject().replace("-value", "");
  }

  SchemaText schemaOf(byte[] record) {
    return registry.schema(ByteBuffer.wrap(record).getInt(1)).orElseThrow();
  }

  static byte[] frame(int id, byte[] body, int... between) {
    ByteBuffer out = ByteBuffer.allocate(5 + between.length + body.length).put((byte) 0).putInt(id);
    IntStream.of(between).forEach(each -> out.put((byte) each));
    return out.put(body).array();
  }

  /** The factory is one of {@link CarryoverSerde}'s. */
  CarryoverSerde<Object> serde(
      BiFunction<Class<Object>, Map<String, ?>, CarryoverSerde<Object>> factory,
      String className,
      Map<String, ?> more)
      throws ClassNotFoundException {
    Map<String, Object> all = new HashMap<>(config);
    all.putAll(more);
    CarryoverSerde<Object> serde = factory.apply(load(className), all);
    closers.add(serde::close);
    return serde;
  }

  CarryoverSerde<Object> serde(String className) throws ClassNotFoundException {
    return serde(CarryoverSerde::of, className, Map.of());
  }

  CarryoverDeserializer<Object> keyReader(String className, String format)
      throws ClassNotFoundException {
    Map<String, Object> all = new HashMap<>(config);
    all.putAll(Map.of("carryover.key.type", load(className), "carryover.format", format));
    var reader = new CarryoverDeserializer<Object>();
    reader.configure(all, true);
    closers.add(reader::close);
    return reader;
  }

  /** Reads the record, asserts that it is written back byte for byte, and returns what was read. */
  static Object republish(CarryoverSerde<Object> serde, byte[] record) {
    Object value = serde.deserializer().deserialize("in", record);
    assertThat(serde.serializer().serialize(UUID.randomUUID().toString(), value)).isEqualTo(record);
    return value;
  }

  /** The value at a path of components' names and positions in lists. */
  static Object at(Object value, Object... path) throws ReflectiveOperationException {
    Object here = value;
    for (Object step : path) {
      here =
          step instanceof Integer index
              ? ((List<?>) here).get(index)
              : here.getClass().getMethod((String) step).invoke(here);
    }
    return here;
  }

  @Override
  public void close() throws IOException {
    closers.forEach(Runnable::run);
    registry.close();
    if (loader != null) {
      loader.close();
    }
  }
}
