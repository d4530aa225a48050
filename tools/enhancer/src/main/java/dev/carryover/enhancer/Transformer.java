package dev.carryover.enhancer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;

/**
 * Enhances one class file. What it adds names no Carryover type in a signature, so the class still
 * loads where there is no Carryover.
 */
final class Transformer {
  /**
   * @param record the class's name, if it is a record with a place, whether new or from before
   * @param bytes the new class file, or null if the class stays as it is
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Outcome(@Nullable String record, byte @Nullable [] bytes) {}

  private static final Outcome UNTOUCHED = new Outcome(null, null);

  private Transformer() {}

  /** Enhances a class, which errors call by {@code location} if even its name cannot be read. */
  static Outcome enhance(String location, byte[] classFile, ClassSource classes)
      throws EnhancementException, IOException {
    // The agent sees every class of an application. A text search dismisses nearly all, unparsed.
    String text = new String(classFile, ISO_8859_1);
    boolean mayCopy = text.contains(DeepCopyCalls.DESCRIPTOR);
    if (!mayCopy
        && !text.contains("org/apache/avro/specific/Specific")
        && !text.contains(ThriftClasses.BASE)
        && !text.contains(ThriftClasses.UNION)) {
      return UNTOUCHED;
    }
    try {
      return enhance(Bytecode.parse(classFile), mayCopy, classes);
    } catch (MethodTooLargeException e) {
      throw EnhancementException.ofClass(
          e.getClassName(), "its method " + e.getMethodName() + " would pass the JVM's 64 KB");
    } catch (ClassTooLargeException e) {
      throw EnhancementException.ofClass(e.getClassName(), "it would have too many constants");
    } catch (RuntimeException e) {
      throw new EnhancementException(
          location, "its class file is damaged, or is for a Java that is too new (" + e + ")");
    }
  }

  private static Outcome enhance(ClassNode type, boolean mayCopy, ClassSource classes)
      throws EnhancementException, IOException {
    boolean hadPlace = Place.isIn(type);
    boolean isBuilder = AvroClasses.isBuilder(type);
    if (!hadPlace) {
      if (isBuilder) {
        AvroClasses.enhanceBuilder(type, classes);
      } else if (AvroClasses.isRecord(type)) {
        AvroClasses.enhanceRecord(type, classes);
      } else if (ThriftClasses.isStruct(type)) {
        ThriftClasses.enhance(type);
      }
    }
    boolean hasPlace = Place.isIn(type);
    // An enhanced builder copies through its record's model, which keeps the fields already.
    boolean redirected =
        mayCopy && !(isBuilder && hasPlace) && DeepCopyCalls.redirect(type, classes);
    return new Outcome(
        hasPlace && !isBuilder ? type.name.replace('/', '.') : null,
        hasPlace != hadPlace || redirected ? Bytecode.write(type) : null);
  }

  /** The name that a class file gives itself, such as {@code com/shop/Order}. */
  static String nameOf(byte[] classFile) {
    return new ClassReader(classFile).getClassName();
  }
}
