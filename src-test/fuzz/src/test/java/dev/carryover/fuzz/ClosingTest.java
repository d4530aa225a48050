package dev.carryover.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.Timestamp;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.server.RegistryServer;
import java.io.File;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.lang.runtime.ObjectMethods;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** An application that has closed its serdes can be unloaded. */
class ClosingTest {
  /** Uses every format with the registry at a URL. */
  public static final class Application implements BiConsumer<String, List<String>> {
    record Parcel(
        @Tag(1) String id,
        @Tag(2) DayOfWeek day,
        @Tag(3) Status status,
        @Tag(4) List<Long> sizes,
        UnknownFields unknown) {}

    enum Status {
      NEW
    }

    public static final class Bean {
      public String id = "a";
    }

    @Override
    public void accept(String url, List<String> formats) {
      var parcel = new Parcel("a", DayOfWeek.MONDAY, Status.NEW, List.of(1L), UnknownFields.none());
      formats.forEach(format -> republish(url, format, parcel));
      republish(url, "json", new Bean());
      republish(url, "protobuf", Timestamp.getDefaultInstance());
    }

    private static void republish(String url, String format, Object value) {
      Map<String, String> config = Map.of("schema.registry.url", url, "carryover.format", format);
      String topic = format + value.getClass().getSimpleName();
      for (Class<?> type : List.of(value.getClass(), Object.class)) {
        @SuppressWarnings("unchecked")
        Class<Object> any = (Class<Object>) type;
        try (Serde<Carried<Object>> serde = CarryoverSerde.wrapping(any, config)) {
          byte[] in = serde.serializer().serialize(topic, Carried.of(value));
          serde.serializer().serialize(topic, serde.deserializer().deserialize(topic, in));
        }
      }
    }
  }

  private static final List<String> ALL_BUT_AVRO =
      List.of("protobuf", "json", "msgpack", "thrift-compact");
  private static final List<String> ALL =
      Stream.concat(Stream.of("avro"), ALL_BUT_AVRO.stream()).toList();

  @AutoClose
  private final SchemaRegistry store =
      SchemaRegistry.open(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));

  @AutoClose private final RegistryServer server = RegistryServer.builder(store).port(0).start();

  @Test
  void loaderOfTheApplicationAlone() throws Throwable {
    assertGone(run(hiding("dev.carryover.fuzz."), ALL));
  }

  @Test
  void loaderThatHoldsCarryover() throws Throwable {
    assertGone(run(hiding("dev.carryover."), ALL));
  }

  @Test
  void loaderThatHoldsEveryLibrary() throws Throwable {
    assertGone(run(ClassLoader.getPlatformClassLoader(), ALL_BUT_AVRO));
  }

  /** Apache Avro leaves its name validator on each thread that has made a schema. */
  @Test
  void loaderThatHoldsApacheAvroOnceItsThreadsHaveEnded() throws Throwable {
    var task = new FutureTask<>(() -> run(ClassLoader.getPlatformClassLoader(), ALL));
    Thread thread = new Thread(task);
    thread.start();
    thread.join();
    assertGone(task.get());
  }

  /** Applications share Carryover, and the one that counted its first metric goes. */
  @Test
  void contextLoaderWhileAnotherApplicationStays() throws Throwable {
    try (var shared = loaderUnder(hiding("dev.carryover."))) {
      Method of =
          shared.loadClass(CarryoverSerde.class.getName()).getMethod("of", Class.class, Map.class);
      Callable<Serde<Object>> start =
          () -> {
            @SuppressWarnings("unchecked")
            var serde =
                (Serde<Object>)
                    of.invoke(null, Timestamp.class, Map.of("schema.registry.url", "mock://both"));
            serde.serializer().serialize("times", Timestamp.getDefaultInstance());
            return serde;
          };
      Thread thread = Thread.currentThread();
      ClassLoader before = thread.getContextClassLoader();
      thread.setContextClassLoader(new ClassLoader(shared) {});
      var loader = new WeakReference<>(thread.getContextClassLoader());
      Deque<Serde<Object>> going = new ArrayDeque<>();
      try {
        going.add(start.call());
      } finally {
        thread.setContextClassLoader(before);
      }
      try (var unused = start.call()) {
        going.remove().close();

        assertGone(loader);
      }
    }
  }

  private static void assertGone(WeakReference<ClassLoader> loader) throws Throwable {
    assertThat(Thread.getAllStackTraces().keySet())
        .extracting(Thread::getName)
        .noneMatch(name -> name.matches("HttpClient-.*|carryover-registry-http"));
    linkAnotherRecord();
    for (int i = 0; i < 10 && loader.get() != null; i++) {
      System.gc();
      Thread.sleep(50); // Cleaners and the reference handler run on threads of their own.
    }
    assertThat(loader.get()).isNull();
  }

  /**
   * Java 17 keeps the last record class whose {@code equals}, {@code hashCode} or {@code toString}
   * it linked. This does what the next application's first record would.
   */
  private static void linkAnotherRecord() throws Throwable {
    record Next(Next next) {}
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    MethodHandle getter = lookup.findGetter(Next.class, "next", Next.class);
    for (String method : List.of("equals", "hashCode", "toString")) {
      ObjectMethods.bootstrap(lookup, method, MethodHandle.class, Next.class, "next", getter);
    }
  }

  /** A parent that leaves the classes of a package to its child. */
  private static ClassLoader hiding(String prefix) {
    return new ClassLoader(ClosingTest.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith(prefix)) {
          throw new ClassNotFoundException(name);
        }
        return super.loadClass(name, resolve);
      }
    };
  }

  private static URLClassLoader loaderUnder(ClassLoader parent) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      path.add(Path.of(entry).toUri().toURL());
    }
    return new URLClassLoader(path.toArray(URL[]::new), parent);
  }

  private WeakReference<ClassLoader> run(ClassLoader parent, List<String> formats)
      throws Exception {
    try (var loader = loaderUnder(parent)) {
      @SuppressWarnings("unchecked")
      var application =
          (BiConsumer<String, List<String>>)
              loader.loadClass(Application.class.getName()).getConstructor().newInstance();
      assertThat(application.getClass().getClassLoader()).isSameAs(loader);
      application.accept(server.url(), formats);
      return new WeakReference<>(loader);
    }
  }
}
