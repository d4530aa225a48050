package dev.carryover.enhancing;

import static dev.carryover.enhancing.Classes.snapshot;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.enhancer.EnhancementException;
import dev.carryover.enhancer.Enhancer;
import dev.carryover.enhancer.Enhancer.Result;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;

/** What enhancing does to files, and that a failed run does nothing. */
class FoldersAndJarsTest {
  private static final String PLACE = "carryover$unknown";

  @TempDir Path root;
  private Path classes;

  @BeforeEach
  void copyClasses() throws IOException {
    classes = Classes.copy(root.resolve("classes"), "shop/", "post/");
  }

  private static Result enhance(Path path) throws Exception {
    return Enhancer.enhance(List.of(path)).get(0);
  }

  private void assertRefused(List<Path> paths, String... phrases) throws IOException {
    Map<String, String> before = snapshot(root);
    assertThatThrownBy(() -> Enhancer.enhance(paths))
        .isInstanceOf(EnhancementException.class)
        .hasMessageContainingAll(phrases);
    assertThat(snapshot(root)).isEqualTo(before);
  }

  private Path compile(String name, String source) throws IOException {
    Path folder = Files.createDirectories(root.resolve("own"));
    Files.writeString(folder.resolve(name + ".java"), source);
    return Classes.compile(folder, 17);
  }

  private static String handWritten(String annotation, String members) {
    return """
        import org.apache.avro.*;
        %s public class Own extends org.apache.avro.specific.SpecificRecordBase {
          public Schema getSchema() { return SchemaBuilder.record("Own").fields().endRecord(); }
          public Object get(int field) { return null; }
          public void put(int field, Object value) {}
          %s
        }
        """
        .formatted(annotation, members);
  }

  @Test
  void aSecondRunChangesNothing() throws Exception {
    Path jar = Classes.jar(classes, root.resolve("classes.jar"));
    List<Result> first = Enhancer.enhance(List.of(classes, jar, classes));
    Map<String, String> once = snapshot(root);

    List<Result> second = Enhancer.enhance(List.of(classes, jar));

    assertThat(first).allMatch(result -> result.changedFiles() == 14);
    assertThat(second).allMatch(result -> result.changedFiles() == 0);
    assertThat(second.get(1).records())
        .isEqualTo(first.get(0).records())
        .contains("shop.Order", "shop.Refusal", "post.Content", "post.Refused")
        .hasSize(9);
    assertThat(snapshot(root)).isEqualTo(once);
    assertThat(once.keySet()).noneMatch(name -> name.endsWith(".tmp"));
  }

  @Test
  void aRecordAndItsBuilderGoTogether() throws IOException {
    Path jar = Classes.jar(classes, root.resolve("whole.jar"));
    Path broken = Classes.copy(root.resolve("broken"), "shop/");
    Files.delete(broken.resolve("shop/Item$Builder.class"));
    Files.delete(broken.resolve("shop/Address.class"));

    assertRefused(
        List.of(broken),
        "shop.Item: its Builder's class file is missing",
        "shop.Address$Builder: its record's class file is missing");
    assertRefused(List.of(jar, classes, root.resolve("absent")), "absent: there is no such");
  }

  @Test
  void aDamagedClassOrJarIsNamed() throws IOException {
    Path jar = Classes.jar(classes, root.resolve("cut.jar"));
    Files.write(jar, Arrays.copyOf(Files.readAllBytes(jar), 5000));
    Path part = classes.resolve("post/Part.class");
    byte[] whole = Files.readAllBytes(part);
    Files.write(part, Arrays.copyOf(whole, whole.length - 100));

    assertRefused(
        List.of(jar, classes), "cut.jar: it is neither", "post/Part.class in ", "damaged");
  }

  @Test
  void classesForJava25AreEnhancedAndThoseOfAnUnknownJavaNamed() throws Exception {
    Path part = classes.resolve("post/Part.class");
    byte[] bytes = Files.readAllBytes(part);
    bytes[7] = 120;
    Files.write(part, bytes);
    assertRefused(List.of(classes), "post/Part.class", "too new");

    bytes[7] = 69;
    Files.write(part, bytes);
    assertThat(enhance(classes).records()).contains("post.Part");
    assertThat(Files.readAllBytes(part)[7]).isEqualTo((byte) 69);
  }

  @Test
  void aSignedJarIsRefusedOnlyIfItWouldChange() throws Exception {
    Files.writeString(Files.createDirectory(classes.resolve("META-INF")).resolve("A.SF"), "");
    assertRefused(List.of(Classes.jar(classes, root.resolve("a.jar"))), "a.jar: it is signed");

    enhance(classes);
    assertThat(enhance(Classes.jar(classes, root.resolve("b.jar"))).changedFiles()).isZero();
  }

  @Test
  void everyReleaseInAJarIsEnhanced() throws Exception {
    Classes.copy(classes.resolve("META-INF/versions/17"), "shop/Item.class");
    Path jar = Classes.jar(classes, root.resolve("releases.jar"));

    enhance(jar);

    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(read(zip, "META-INF/versions/17/shop/Item.class"))
          .contains(PLACE)
          .isEqualTo(read(zip, "shop/Item.class"));
    }
  }

  @Test
  void anExecutableJarKeepsItsScriptOrderTimesAndStoredEntries() throws Exception {
    Path jar = root.resolve("app.jar");
    String script = "#!/bin/sh\nexec java -jar \"$0\"\n";
    try (OutputStream file = Files.newOutputStream(jar);
        ZipOutputStream out = new ZipOutputStream(file)) {
      file.write(script.getBytes(UTF_8));
      out.setComment("comment");
      store(out, "z.txt", "text".getBytes(UTF_8));
      store(out, "app/post/Part.class", Files.readAllBytes(classes.resolve("post/Part.class")));
    }

    enhance(jar);

    assertThat(Files.readAllBytes(jar)).startsWith(script.getBytes(UTF_8));
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      assertThat(zip.getComment()).isEqualTo("comment");
      assertThat(zip.stream().map(e -> e.getName() + " " + e.getMethod() + " " + e.getTime()))
          .containsExactly("z.txt 0 1000000000000", "app/post/Part.class 0 1000000000000");
      assertThat(read(zip, "z.txt")).isEqualTo("text");
      assertThat(read(zip, "app/post/Part.class")).contains(PLACE);
    }
  }

  private static void store(ZipOutputStream out, String name, byte[] bytes) throws IOException {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    ZipEntry entry = new ZipEntry(name);
    entry.setMethod(ZipEntry.STORED);
    entry.setTime(1_000_000_000_000L);
    entry.setSize(bytes.length);
    entry.setCrc(checksum.getValue());
    out.putNextEntry(entry);
    out.write(bytes);
  }

  private static String read(ZipFile zip, String name) throws IOException {
    return new String(zip.getInputStream(zip.getEntry(name)).readAllBytes(), UTF_8);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void linksAndPermissionsStay() throws Exception {
    Path jar = Classes.jar(classes, root.resolve("real.jar"));
    Path link = Files.createSymbolicLink(root.resolve("link.jar"), jar);
    Path part = Files.move(classes.resolve("post/Part.class"), root.resolve("Elsewhere"));
    Files.createSymbolicLink(classes.resolve("post/Part.class"), part);
    Files.createSymbolicLink(classes.resolve("post/loop"), classes);
    Files.createSymbolicLink(classes.resolve("post/Dangling.class"), root.resolve("absent"));
    var permissions = PosixFilePermissions.fromString("rwxrw-r--");
    Files.setPosixFilePermissions(jar, permissions);
    Files.setPosixFilePermissions(part, permissions);

    Enhancer.enhance(List.of(link, classes));

    assertThat(link).isSymbolicLink();
    assertThat(classes.resolve("post/Part.class")).isSymbolicLink();
    assertThat(new String(Files.readAllBytes(part), UTF_8)).contains(PLACE);
    assertThat(enhance(jar).changedFiles()).isZero();
    assertThat(Files.getPosixFilePermissions(jar)).isEqualTo(permissions);
    assertThat(Files.getPosixFilePermissions(part)).isEqualTo(permissions);
  }

  @Test
  void aHandWrittenRecordGetsAPlaceThatItsSubclassShares() throws Exception {
    Path own = compile("Own", handWritten("", "public static class Sub extends Own {}"));

    assertThat(enhance(own).records()).containsExactly("Own");
    try (Sandbox sandbox = Sandbox.of(own)) {
      Object record = sandbox.loadClass("Own$Sub").getConstructor().newInstance();
      assertThat(Marks.markOf(Marks.mark(record, "own"))).isEqualTo("own");
    }
  }

  @Test
  void aHandWrittenBuilderIsRefusedUnlessItsRecordDrops() throws Exception {
    String builder = "public static class Builder { Own build() { return new Own(); } }";
    Path own = compile("Own", handWritten("", builder));
    assertRefused(List.of(classes, own), "Own: it has a Builder, but not as", "@DropUnknown");

    compile("Own", handWritten("@dev.carryover.DropUnknown", builder));
    assertThat(enhance(own).changedFiles()).isZero();
  }

  private static void rewrite(Path file, Consumer<ClassNode> change) throws IOException {
    ClassNode type = new ClassNode();
    new ClassReader(Files.readAllBytes(file)).accept(type, 0);
    change.accept(type);
    ClassWriter writer = new ClassWriter(0);
    type.accept(writer);
    Files.write(file, writer.toByteArray());
  }

  @Test
  void classesThatCannotTakeTheChangeAreNamed() throws IOException {
    rewrite(
        classes.resolve("post/Part.class"),
        part -> part.methods.removeIf(method -> method.desc.equals("(Lpost/Part;)V")));
    rewrite(
        classes.resolve("shop/Address$Builder.class"),
        builder -> {
          builder.methods.removeIf(method -> method.name.equals("build"));
          var full =
              builder.visitMethod(Opcodes.ACC_PUBLIC, "build", "()Lshop/Address;", null, null);
          for (int size = 2; size < 65_535; size++) {
            full.visitInsn(Opcodes.NOP);
          }
          full.visitInsn(Opcodes.ACONST_NULL);
          full.visitInsn(Opcodes.ARETURN);
        });
    Path own =
        compile(
            "Old",
            "class Old { Object o = org.apache.avro.specific.SpecificData.get().deepCopy(null, 1); }");
    rewrite(own.resolve("Old.class"), old -> old.version = Opcodes.V1_7);

    assertRefused(
        List.of(classes, own),
        "post.Part: it lacks the copy constructor",
        "shop.Address$Builder: its method build would pass",
        "Old: it calls Avro's deepCopy, and is compiled for a Java before 8");
  }

  @Test
  void aSerializableReferenceToDeepCopyIsRefused() throws IOException {
    Path own =
        compile(
            "Job",
            """
            class Job {
              interface Copy extends java.io.Serializable {
                Object of(org.apache.avro.Schema schema, Object value);
              }
              Copy copy = org.apache.avro.specific.SpecificData.get()::deepCopy;
            }
            """);
    assertRefused(List.of(own), "Job: it has a serializable reference", "as a lambda");
  }
}
