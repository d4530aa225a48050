package dev.carryover.cli.schema;

import dev.carryover.CarryoverConfig;
import dev.carryover.cli.console.Failure;
import dev.carryover.internal.ClassSchema;
import dev.carryover.spi.Format;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that let a class stand for the schema that it would register. */
public final class ClassOptions {
  private static final Pattern NAME = Pattern.compile("[\\p{javaJavaIdentifierPart}.]+");

  @Option(
      names = "--class-path",
      paramLabel = "PATH",
      description = "Folders and jars, as for java. With it, a schema may be the name of a class.")
  @Nullable String classPath;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "The carryover.format that a class is written in. Default: as for its serde.")
  @Nullable String format;

  @Option(
      names = "--key",
      description = "Take a class for a key. Default: only if the subject ends in -key.")
  boolean key;

  /** A file of the same name wins. */
  public boolean isClass(String argument) {
    return classPath != null && NAME.matcher(argument).matches() && !new File(argument).exists();
  }

  /** Loads the class, which may run its static initializers. */
  public LoadedSchema load(String name, @Nullable String subject, Map<String, Object> config) {
    Map<String, Object> all = new HashMap<>(config);
    if (format != null) {
      all.put(CarryoverConfig.FORMAT, format);
    }
    boolean isKey = key || (subject != null && subject.endsWith("-key"));
    try (var loader = new URLClassLoader(urls(), ClassOptions.class.getClassLoader())) {
      ClassSchema schema = ClassSchema.of(find(name, loader), isKey, all, formatsIn(loader));
      return new LoadedSchema(name, schema.text(), schema.referenced(), null);
    } catch (ConfigException e) {
      throw new Failure(Failure.describe(e), e);
    } catch (NoClassDefFoundError | TypeNotPresentException e) {
      throw new Failure("%s needs a class that is missing: %s".formatted(name, e.getMessage()), e)
          .advising("Add the application's dependencies to --class-path.");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A class path without any of Carryover's formats says nothing about them. */
  private static Predicate<Format> formatsIn(URLClassLoader loader) {
    return loader.findResource("META-INF/services/" + Format.class.getName()) == null
        ? any -> true
        : each ->
            loader.findResource(each.getClass().getName().replace('.', '/') + ".class") != null;
  }

  /** A nested class may be named as in source code, {@code shop.Order.Item}. */
  private static Class<?> find(String name, ClassLoader loader) {
    var binary = new StringBuilder(name);
    while (true) {
      try {
        return Class.forName(binary.toString(), false, loader);
      } catch (ClassNotFoundException e) {
        int dot = binary.lastIndexOf(".");
        if (dot < 0) {
          throw new Failure(
                  "There is no file %s, and no such class on the class path".formatted(name), e)
              .advising("Compile the class first, and give its full name.");
        }
        binary.setCharAt(dot, '$');
      }
    }
  }

  private URL[] urls() throws IOException {
    List<URL> urls = new ArrayList<>();
    for (String entry : Objects.requireNonNullElse(classPath, ".").split(File.pathSeparator, -1)) {
      File file = new File(entry).getAbsoluteFile();
      File[] jars =
          file.getName().equals("*")
              ? file.getParentFile().listFiles((folder, name) -> name.matches("(?i).*\\.jar"))
              : null;
      for (File each : jars == null ? List.of(file) : Stream.of(jars).sorted().toList()) {
        urls.add(each.toURI().toURL());
      }
    }
    return urls.toArray(URL[]::new);
  }
}
