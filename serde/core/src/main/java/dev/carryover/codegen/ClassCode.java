package dev.carryover.codegen;

import static java.lang.invoke.MethodType.methodType;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.RETURN;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandles;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** A class being generated, which decides how its methods reach constants and routines. */
abstract class ClassCode {
  final MethodHandles.Lookup lookup;

  /** The internal name of the class. */
  final String name;

  ClassCode(MethodHandles.Lookup lookup, String simpleName) {
    this.lookup = lookup;
    this.name = lookup.lookupClass().getPackageName().replace('.', '/') + "/" + simpleName;
  }

  abstract void push(MethodVisitor code, int value);

  abstract void push(MethodVisitor code, Object value, Class<?> type);

  /** Comes before the arguments. */
  abstract void beginCall(MethodVisitor code, Routine routine);

  abstract void call(MethodVisitor code, Routine routine);

  /** Loads the finished class as a hidden one, and makes an instance. */
  final Object load(byte[] bytes, Object[] classData) {
    try {
      MethodHandles.Lookup hidden = lookup.defineHiddenClassWithClassData(bytes, classData, true);
      // Not by reflection: the class is in a format's module, which does not export its package.
      return hidden.findConstructor(hidden.lookupClass(), methodType(void.class)).invoke();
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  static ClassWriter computingFrames() {
    return new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
      @Override
      protected String getCommonSuperClass(String one, String other) {
        return "java/lang/Object"; // Branches are converted to one type before they meet.
      }
    };
  }

  static void writeConstructor(ClassWriter writer, Class<?> parent) {
    MethodVisitor code = writer.visitMethod(ACC_PUBLIC, "<init>", "()V", null, null);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, Type.getInternalName(parent), "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(1, 1);
  }
}
