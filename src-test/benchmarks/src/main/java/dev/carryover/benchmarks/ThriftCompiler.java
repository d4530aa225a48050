package dev.carryover.benchmarks;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.Schema;

/**
 * Generates, compiles and enhances a workload's Thrift classes. It does so when a row first needs
 * them, so that building needs no Thrift compiler. Without one, the Thrift rows are left out.
 */
final class ThriftCompiler {
  private static final Path OUTPUT = Path.of("src-test/benchmarks/target/thrift");
  private static final String ENHANCER = "tools/enhancer/target/carryover-agent.jar";
  private static final String PACKAGE = "example.thrift";

  private ThriftCompiler() {}

  static boolean isInstalled() {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, "thrift")));
  }

  static Class<?> classOf(Schema record) throws Exception {
    String idl = "namespace java " + PACKAGE + "\n" + Libthrift.idl(record);
    Path classes = OUTPUT.resolve(record.getName() + Integer.toHexString(idl.hashCode()));
    if (!Files.exists(classes)) {
      Path unfinished = Files.createTempDirectory(Files.createDirectories(OUTPUT), "unfinished");
      compile(Files.writeString(unfinished.resolve("workload.thrift"), idl), unfinished);
      Files.move(unfinished, classes);
    }
    return new URLClassLoader(new URL[] {classes.toUri().toURL()})
        .loadClass(PACKAGE + "." + record.getName());
  }

  private static void compile(Path idl, Path folder) throws IOException, InterruptedException {
    String out = folder.toString();
    run(List.of("thrift", "-out", out, "--gen", "java:generated_annotations=suppress", "" + idl));
    String classPath = System.getProperty("java.class.path");
    List<String> javac = new ArrayList<>(List.of(tool("javac"), "-proc:none", "-cp", classPath));
    try (Stream<Path> sources = Files.list(folder.resolve(PACKAGE.replace('.', '/')))) {
      sources.forEach(source -> javac.add(source.toString()));
    }
    run(javac);
    run(List.of(tool("java"), "-cp", ENHANCER, "dev.carryover.enhancer.Enhancer", out));
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private static void run(List<String> command) throws IOException, InterruptedException {
    if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
      throw new IOException(command.get(0) + " failed");
    }
  }
}
