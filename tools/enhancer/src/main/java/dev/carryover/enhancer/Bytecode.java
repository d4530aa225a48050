package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.F_SAME1;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.Optional;
import java.util.function.Consumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Ways to look at a class and add to it. */
final class Bytecode {
  static final String OBJECT = "java/lang/Object";

  /** So many fields, methods and instructions come nowhere near 64 KB or 65,535 constants. */
  private static final int FAR_FROM_LIMITS = 5000;

  private Bytecode() {}

  static ClassNode parse(byte[] classFile) {
    ClassNode type = new ClassNode();
    new ClassReader(classFile).accept(type, 0);
    return type;
  }

  /** No branch is added to an existing method, so its frames hold and no class need be loaded. */
  static byte[] write(ClassNode type) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    type.accept(writer);
    return writer.toByteArray();
  }

  /** Throws as {@link #write} would if the class has grown too large, which only writing tells. */
  static void checkSize(ClassNode type) {
    int parts = type.fields.size();
    for (MethodNode method : type.methods) {
      parts += 1 + method.instructions.size();
    }
    if (parts > FAR_FROM_LIMITS) {
      write(type);
    }
  }

  static boolean isConcrete(ClassNode type) {
    return (type.access & ACC_ABSTRACT) == 0;
  }

  /** Whether its owner chose to lose the class's unknown fields, so that it needs no place. */
  static boolean dropsUnknown(ClassNode type) {
    return type.visibleAnnotations != null
        && type.visibleAnnotations.stream()
            .anyMatch(annotation -> annotation.desc.equals("Ldev/carryover/DropUnknown;"));
  }

  static Optional<FieldNode> field(ClassNode type, String name) {
    return type.fields.stream().filter(field -> field.name.equals(name)).findFirst();
  }

  static Optional<MethodNode> method(ClassNode type, String name, String descriptor) {
    return type.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .findFirst();
  }

  static Optional<MethodNode> constructorFrom(ClassNode type, String parameter) {
    return method(type, "<init>", "(L" + parameter + ";)V");
  }

  static void beforeEachReturn(MethodNode method, Consumer<MethodVisitor> code) {
    for (AbstractInsnNode instruction : method.instructions.toArray()) {
      if (instruction.getOpcode() == RETURN || instruction.getOpcode() == ARETURN) {
        MethodNode added = new MethodNode();
        code.accept(added);
        method.instructions.insertBefore(instruction, added.instructions);
      }
    }
  }

  /**
   * Adds a static method. It is private, because the default serialVersionUID counts all others.
   */
  static MethodVisitor addHelper(ClassNode type, String name, String descriptor) {
    return type.visitMethod(ACC_PRIVATE | ACC_STATIC | ACC_SYNTHETIC, name, descriptor, null, null);
  }

  /** Returns what {@code usual} makes or, if Carryover is absent, what {@code fallback} makes. */
  static void returnWithFallback(
      MethodVisitor code, Consumer<MethodVisitor> usual, Consumer<MethodVisitor> fallback) {
    String absent = "java/lang/NoClassDefFoundError";
    Label start = new Label();
    Label handler = new Label();
    code.visitTryCatchBlock(start, handler, handler, absent);
    code.visitLabel(start);
    usual.accept(code);
    code.visitInsn(ARETURN);
    code.visitLabel(handler);
    code.visitFrame(F_SAME1, 0, null, 1, new Object[] {absent});
    code.visitInsn(POP);
    fallback.accept(code);
    code.visitInsn(ARETURN);
  }
}
