package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.ACC_TRANSIENT;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** The hidden field that holds a record's unknown fields, or null. The serdes find it by name. */
final class Place {
  static final String NAME = "carryover$unknown";
  static final String TYPE = "Ljava/lang/Object;";

  private Place() {}

  static boolean isIn(ClassNode type) {
    return Bytecode.field(type, NAME).isPresent();
  }

  static void addTo(ClassNode type, int visibility) {
    type.visitField(visibility | ACC_TRANSIENT | ACC_SYNTHETIC, NAME, TYPE, null, null);
  }

  /** Makes a constructor take the place's content from its one argument. */
  static void copyFromArgument(ClassNode type, MethodNode constructor, String argumentType) {
    Bytecode.beforeEachReturn(
        constructor,
        code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitVarInsn(ALOAD, 1);
          code.visitFieldInsn(GETFIELD, argumentType, NAME, TYPE);
          code.visitFieldInsn(PUTFIELD, type.name, NAME, TYPE);
        });
  }

  /** Makes a method give the place's content to the object that it returns. */
  static void copyToResult(ClassNode type, MethodNode method, String resultType) {
    Bytecode.beforeEachReturn(
        method,
        code -> {
          code.visitInsn(DUP);
          code.visitVarInsn(ALOAD, 0);
          code.visitFieldInsn(GETFIELD, type.name, NAME, TYPE);
          code.visitFieldInsn(PUTFIELD, resultType, NAME, TYPE);
        });
  }

  static void emptyIn(ClassNode type, MethodNode method) {
    Bytecode.beforeEachReturn(
        method,
        code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitInsn(ACONST_NULL);
          code.visitFieldInsn(PUTFIELD, type.name, NAME, TYPE);
        });
  }
}
