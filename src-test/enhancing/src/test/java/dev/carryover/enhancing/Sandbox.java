package dev.carryover.enhancing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Prefers the classes in some folders and jars to the test's own, which are not enhanced. */
final class Sandbox extends URLClassLoader {
  private final boolean hasCarryover;

  private Sandbox(boolean hasCarryover, Path... paths) throws IOException {
    super(new URL[0], Sandbox.class.getClassLoader());
    this.hasCarryover = hasCarryover;
    for (Path path : paths) {
      addURL(path.toUri().toURL());
    }
  }

  static Sandbox of(Path... paths) throws IOException {
    return new Sandbox(true, paths);
  }

  static Sandbox withoutCarryover(Path... paths) throws IOException {
    return new Sandbox(false, paths);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Class<?> loaded = findLoadedClass(name);
    if (loaded != null) {
      return loaded;
    }
    if (findResource(name.replace('.', '/') + ".class") != null) {
      return findClass(name);
    }
    if (!hasCarryover && name.startsWith("dev.carryover.")) {
      throw new ClassNotFoundException(name);
    }
    return super.loadClass(name, resolve);
  }

  @Override
  public URL getResource(String name) {
    URL own = findResource(name);
    return own != null ? own : super.getResource(name);
  }

  /** One test for each public method of this sandbox's version of the class. */
  Stream<DynamicTest> tests(Class<?> scenarios) {
    List<String> names =
        Arrays.stream(scenarios.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()))
            .map(Method::getName)
            .sorted(Comparator.naturalOrder())
            .toList();
    assertThat(names).isNotEmpty();
    return names.stream().map(name -> DynamicTest.dynamicTest(name, () -> call(scenarios, name)));
  }

  /** Calls a static method of this sandbox's version of the class. */
  Object call(Class<?> type, String name, Object... arguments) throws Throwable {
    Class<?> own = loadClass(type.getName());
    assertThat(own.getClassLoader()).isSameAs(this);
    Method method =
        Arrays.stream(own.getMethods()).filter(m -> m.getName().equals(name)).findAny().get();
    ClassLoader before = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(this);
    try {
      return method.invoke(null, arguments);
    } catch (InvocationTargetException e) {
      throw e.getCause();
    } finally {
      Thread.currentThread().setContextClassLoader(before);
    }
  }
}
