package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFNONNULL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTFIELD;

import java.util.List;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;

/**
 * Makes a struct tell its place when a field is set or unset. An enum value that the class lacks
 * reads as null, so the field alone cannot show that the application has cleared it.
 */
final class ThriftSetters {
  private static final String HOOK =
      "(" + Place.TYPE + "Ljava/lang/Class;Ljava/lang/String;)" + Place.TYPE;

  private ThriftSetters() {}

  static void addTo(ClassNode struct) {
    for (MethodNode method : List.copyOf(struct.methods)) {
      boolean unsets = method.name.startsWith("unset");
      if ((method.access & ACC_STATIC) == 0 && (unsets || method.name.startsWith("set"))) {
        String hook = unsets ? "afterUnset" : "afterSet";
        for (AbstractInsnNode instruction : method.instructions.toArray()) {
          if (instruction instanceof FieldInsnNode field && mayAssignEnum(struct, field)) {
            method.instructions.insert(field, call(struct, hook, field));
          }
        }
      }
    }
  }

  /** The field's class may be in another jar, so only the hook can tell whether it is an enum. */
  private static boolean mayAssignEnum(ClassNode struct, FieldInsnNode field) {
    return field.getOpcode() == PUTFIELD
        && field.owner.equals(struct.name)
        && field.desc.startsWith("L")
        && !field.desc.startsWith("Ljava/");
  }

  private static InsnList call(ClassNode struct, String hook, FieldInsnNode field) {
    MethodNode code = new MethodNode();
    code.visitVarInsn(ALOAD, 0);
    code.visitInsn(DUP);
    code.visitFieldInsn(GETFIELD, struct.name, Place.NAME, Place.TYPE);
    code.visitLdcInsn(Type.getType(field.desc));
    // The compiler puts a $ before a name that Java reserves.
    code.visitLdcInsn(field.name.replace("$", ""));
    code.visitMethodInsn(INVOKESTATIC, struct.name, helper(struct, hook), HOOK, false);
    code.visitFieldInsn(PUTFIELD, struct.name, Place.NAME, Place.TYPE);
    return code.instructions;
  }

  /** It passes an empty place by, since looking for Carryover is slow where there is none. */
  private static String helper(ClassNode struct, String hook) {
    String name = "carryover$" + hook;
    if (Bytecode.method(struct, name, HOOK).isEmpty()) {
      MethodVisitor code = Bytecode.addHelper(struct, name, HOOK);
      Label filled = new Label();
      code.visitVarInsn(ALOAD, 0);
      code.visitJumpInsn(IFNONNULL, filled);
      code.visitInsn(ACONST_NULL);
      code.visitInsn(ARETURN);
      code.visitLabel(filled);
      code.visitFrame(F_SAME, 0, null, 0, null);
      Bytecode.returnWithFallback(
          code,
          usual -> {
            usual.visitVarInsn(ALOAD, 0);
            usual.visitVarInsn(ALOAD, 1);
            usual.visitVarInsn(ALOAD, 2);
            usual.visitMethodInsn(INVOKESTATIC, JavaSerialization.RUNTIME, hook, HOOK, false);
          },
          fallback -> fallback.visitVarInsn(ALOAD, 0));
    }
    return name;
  }
}
