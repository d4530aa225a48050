package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.PUTSTATIC;

import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Enhances Avro's records and errors. The record and its builder each get a place, whose content
 * the builder takes in its copy constructors and hands on in {@code build()}. Nested records are
 * copied by the class's model, {@code MODEL$}, which is replaced with one that keeps their fields.
 *
 * <p>The agent meets a record and its builder one at a time, in either order, and one without the
 * other would lose fields or fail to link. So each is enhanced only if both can be.
 */
final class AvroClasses {
  static final String RUNTIME = "dev/carryover/avro/EnhancedClasses";
  static final String GENERIC_DATA = "org/apache/avro/generic/GenericData";
  static final String SPECIFIC_DATA = "org/apache/avro/specific/SpecificData";

  private static final String MODEL_TYPE = "L" + SPECIFIC_DATA + ";";
  private static final String SCHEMA_TYPE = "Lorg/apache/avro/Schema;";
  private static final String MODEL = "MODEL$";
  private static final String SCHEMA = "SCHEMA$";
  private static final String BUILDER = "$Builder";
  private static final String RECORD_BUILDER = "org/apache/avro/specific/SpecificRecordBuilderBase";
  private static final String ERROR_BUILDER = "org/apache/avro/specific/SpecificErrorBuilderBase";
  private static final Set<String> BASES =
      Set.of(
          "org/apache/avro/specific/SpecificRecordBase",
          "org/apache/avro/specific/SpecificExceptionBase");

  private AvroClasses() {}

  /** A subclass of a record is not one, since it inherits that record's place. */
  static boolean isRecord(ClassNode type) {
    boolean declared = type.interfaces.contains("org/apache/avro/specific/SpecificRecord");
    return Bytecode.isConcrete(type)
        && (declared
            ? Bytecode.OBJECT.equals(type.superName) || extendsBase(type) || hasModel(type)
            : extendsBase(type));
  }

  private static boolean extendsBase(ClassNode type) {
    return type.superName != null && BASES.contains(type.superName);
  }

  private static boolean hasModel(ClassNode type) {
    return Bytecode.field(type, MODEL).isPresent() && Bytecode.field(type, SCHEMA).isPresent();
  }

  static boolean isBuilder(ClassNode type) {
    return type.name.endsWith(BUILDER)
        && (RECORD_BUILDER.equals(type.superName) || ERROR_BUILDER.equals(type.superName));
  }

  static void enhanceRecord(ClassNode record, ClassSource classes)
      throws EnhancementException, IOException {
    String builder = record.name + BUILDER;
    if (record.innerClasses.stream().anyMatch(inner -> inner.name.equals(builder))
        || Bytecode.method(record, "newBuilder", "()L" + builder + ";").isPresent()) {
      byte[] found = classes.find(builder);
      enhanceBoth(record, found == null ? null : Bytecode.parse(found));
    } else {
      addPlace(record, ACC_PRIVATE);
    }
  }

  static void enhanceBuilder(ClassNode builder, ClassSource classes)
      throws EnhancementException, IOException {
    String name = builder.name.substring(0, builder.name.length() - BUILDER.length());
    byte[] found = classes.find(name);
    if (found == null) {
      throw EnhancementException.ofClass(
          builder.name, "its record's class file is missing. Enhance the two together");
    }
    ClassNode record = Bytecode.parse(found);
    if (isRecord(record)) {
      enhanceBoth(record, builder);
    }
  }

  private static void enhanceBoth(ClassNode record, @Nullable ClassNode builder)
      throws EnhancementException {
    if (builder == null) {
      throw EnhancementException.ofClass(
          record.name, "its Builder's class file is missing. Enhance the two together");
    }
    Optional<MethodNode> fromRecord = Bytecode.constructorFrom(builder, record.name);
    Optional<MethodNode> build = Bytecode.method(builder, "build", "()L" + record.name + ";");
    if (!isBuilder(builder)
        || fromRecord.isEmpty()
        || build.isEmpty()
        || Bytecode.field(record, "serialVersionUID").isEmpty()
        || !(Place.isIn(record) || modelAssignment(record).isPresent())) {
      if (Bytecode.dropsUnknown(record)) {
        return;
      }
      throw EnhancementException.ofClass(
          record.name,
          "it has a Builder, but not as Avro's compiler 1.11 or later writes it, so its copies"
              + " would lose their unknown fields. Generate it again, or mark it @DropUnknown");
    }

    if (!Place.isIn(record)) {
      addPlace(record, 0); // Before Java 11, a builder cannot reach a private field.
      if (ERROR_BUILDER.equals(builder.superName)) {
        Bytecode.field(record, MODEL).orElseThrow().access &= ~ACC_PRIVATE;
      }
    }
    if (!Place.isIn(builder)) {
      Place.addTo(builder, ACC_PRIVATE);
      Place.copyFromArgument(builder, fromRecord.get(), record.name);
      Bytecode.constructorFrom(builder, builder.name)
          .ifPresent(fromBuilder -> Place.copyFromArgument(builder, fromBuilder, builder.name));
      Place.copyToResult(builder, build.get(), record.name);
      if (ERROR_BUILDER.equals(builder.superName)) {
        useOwnModel(builder, record.name);
      }
    }
    Bytecode.checkSize(record);
    Bytecode.checkSize(builder);
  }

  private static void addPlace(ClassNode record, int visibility) {
    Place.addTo(record, visibility);
    // Decoding into a used record must not leave it another message's fields.
    Bytecode.method(record, "customDecode", "(Lorg/apache/avro/io/ResolvingDecoder;)V")
        .ifPresent(decode -> Place.emptyIn(record, decode));
    modelAssignment(record).ifPresent(assignment -> replaceModel(record, assignment));
  }

  /** The last instruction of {@code MODEL$ = new SpecificData()}. */
  private static Optional<AbstractInsnNode> modelAssignment(ClassNode record) {
    return Bytecode.method(record, "<clinit>", "()V").filter(any -> hasModel(record)).stream()
        .flatMap(initializer -> Arrays.stream(initializer.instructions.toArray()))
        .filter(
            instruction ->
                instruction instanceof FieldInsnNode put
                    && put.getOpcode() == PUTSTATIC
                    && put.name.equals(MODEL)
                    && put.getPrevious() instanceof MethodInsnNode call
                    && call.owner.equals(SPECIFIC_DATA)
                    && call.name.equals("<init>")
                    && call.desc.equals("()V")
                    && call.getPrevious().getOpcode() == DUP)
        .findFirst();
  }

  private static void replaceModel(ClassNode record, AbstractInsnNode assignment) {
    var code = Bytecode.method(record, "<clinit>", "()V").orElseThrow().instructions;
    // NEW, DUP and the constructor become one call.
    code.remove(assignment.getPrevious());
    code.remove(assignment.getPrevious());
    code.set(
        assignment.getPrevious(),
        new MethodInsnNode(INVOKESTATIC, record.name, "carryover$newModel", "()" + MODEL_TYPE));
    Bytecode.returnWithFallback(
        Bytecode.addHelper(record, "carryover$newModel", "()" + MODEL_TYPE),
        usual -> {
          usual.visitLdcInsn(Type.getObjectType(record.name));
          usual.visitFieldInsn(GETSTATIC, record.name, SCHEMA, SCHEMA_TYPE);
          String descriptor = "(Ljava/lang/Class;" + SCHEMA_TYPE + ")" + MODEL_TYPE;
          usual.visitMethodInsn(INVOKESTATIC, RUNTIME, "newModel", descriptor, false);
        },
        fallback -> {
          fallback.visitTypeInsn(NEW, SPECIFIC_DATA);
          fallback.visitInsn(DUP);
          fallback.visitMethodInsn(INVOKESPECIAL, SPECIFIC_DATA, "<init>", "()V", false);
        });
  }

  /**
   * An error's builder that starts from a copy uses Avro's shared model, which would lose nested
   * records' fields. This gives its copies and defaults to the error's own model.
   */
  private static void useOwnModel(ClassNode builder, String error) {
    for (MethodNode method : builder.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call
            && call.name.equals("data")
            && call.desc.equals("()L" + GENERIC_DATA + ";")) {
          method.instructions.insertBefore(call, new InsnNode(POP));
          method.instructions.set(call, new FieldInsnNode(GETSTATIC, error, MODEL, MODEL_TYPE));
        }
      }
    }
    String field = "org/apache/avro/Schema$Field";
    String descriptor = "(L" + field + ";)Ljava/lang/Object;";
    MethodVisitor code =
        builder.visitMethod(ACC_PROTECTED | ACC_SYNTHETIC, "defaultValue", descriptor, null, null);
    code.visitFieldInsn(GETSTATIC, error, MODEL, MODEL_TYPE);
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKEVIRTUAL, field, "schema", "()" + SCHEMA_TYPE, false);
    code.visitFieldInsn(GETSTATIC, error, MODEL, MODEL_TYPE);
    code.visitVarInsn(ALOAD, 1);
    code.visitMethodInsn(INVOKEVIRTUAL, GENERIC_DATA, "getDefaultValue", descriptor, false);
    code.visitMethodInsn(INVOKEVIRTUAL, GENERIC_DATA, "deepCopy", DeepCopyCalls.DESCRIPTOR, false);
    code.visitInsn(ARETURN);
  }
}
