package dev.carryover.enhancer;

import java.io.IOException;
import java.util.Arrays;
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

  // How the names begin of the types that records, errors and their builders extend.
  private static final String AVRO_RECORD = "org/apache/avro/specific/SpecificRecord";
  private static final String AVRO_ERROR = "org/apache/avro/specific/SpecificE";

  private static final byte[] DEEP_COPY = ConstantPool.text(DeepCopyCalls.DESCRIPTOR);

  /** A class that has none of these texts is neither generated nor calls {@code deepCopy}. */
  private static final byte[][] SIGNS = {
    DEEP_COPY,
    ConstantPool.text(AVRO_RECORD),
    ConstantPool.text(AVRO_ERROR),
    ConstantPool.text(ThriftClasses.BASE),
    ConstantPool.text(ThriftClasses.UNION)
  };

  private Transformer() {}

  /** Enhances a class, which errors call by {@code location} if even its name cannot be read. */
  static Outcome enhance(String location, byte[] classFile, ClassSource classes)
      throws EnhancementException, IOException {
    if (!ConstantPool.has(classFile, SIGNS)) {
      return UNTOUCHED;
    }
    try {
      var header = new ClassReader(classFile);
      boolean mayCopy =
          DeepCopyCalls.appliesTo(header.getClassName()) && ConstantPool.has(classFile, DEEP_COPY);
      return mayCopy || mayBeGenerated(header)
          ? enhance(Bytecode.parse(classFile), mayCopy, classes)
          : UNTOUCHED;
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

  /** Most classes that name a record's base type only use it, as Avro's own do. */
  private static boolean mayBeGenerated(ClassReader header) {
    String parents = header.getSuperName() + Arrays.toString(header.getInterfaces());
    return parents.contains(AVRO_RECORD)
        || parents.contains(AVRO_ERROR)
        || parents.contains(ThriftClasses.BASE)
        || parents.contains(ThriftClasses.UNION);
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
    // A class that an earlier release enhanced has a place, and has yet to learn this.
    boolean learnsToStore = hasPlace && !isBuilder && !JacksonProperties.areIn(type);
    if (learnsToStore) {
      JavaSerialization.addTo(type);
      JacksonProperties.addTo(type);
    }
    // An enhanced builder copies through its record's model, which keeps the fields already.
    boolean redirected =
        mayCopy && !(isBuilder && hasPlace) && DeepCopyCalls.redirect(type, classes);
    return new Outcome(
        hasPlace && !isBuilder ? type.name.replace('/', '.') : null,
        hasPlace != hadPlace || learnsToStore || redirected ? Bytecode.write(type) : null);
  }

  /** The name that a class file gives itself, such as {@code com/shop/Order}. */
  static String nameOf(byte[] classFile) {
    return new ClassReader(classFile).getClassName();
  }
}
