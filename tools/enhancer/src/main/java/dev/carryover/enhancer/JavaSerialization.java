package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.POP;

import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Makes a class write its records' places after its own bytes, and read them back. */
final class JavaSerialization {
  static final String RUNTIME = "dev/carryover/EnhancedRecords";

  private JavaSerialization() {}

  /** Avro's classes have the first two methods, and Thrift's the others. */
  static void addTo(ClassNode type) {
    Bytecode.method(type, "writeExternal", "(Ljava/io/ObjectOutput;)V")
        .or(() -> Bytecode.method(type, "writeObject", "(Ljava/io/ObjectOutputStream;)V"))
        .ifPresent(method -> endWithCall(type, method, "writePlaces", "Ljava/io/ObjectOutput;"));
    Bytecode.method(type, "readExternal", "(Ljava/io/ObjectInput;)V")
        .or(() -> Bytecode.method(type, "readObject", "(Ljava/io/ObjectInputStream;)V"))
        .ifPresent(method -> endWithCall(type, method, "readPlaces", "Ljava/io/ObjectInput;"));
  }

  private static void endWithCall(ClassNode type, MethodNode method, String name, String stream) {
    String parameters = "(" + Place.TYPE + stream + ")";
    String helper = "carryover$" + name;
    Bytecode.returnWithFallback(
        Bytecode.addHelper(type, helper, parameters + Place.TYPE),
        usual -> {
          usual.visitVarInsn(ALOAD, 0);
          usual.visitVarInsn(ALOAD, 1);
          usual.visitMethodInsn(INVOKESTATIC, RUNTIME, name, parameters + "V", false);
          usual.visitInsn(ACONST_NULL);
        },
        fallback -> fallback.visitInsn(ACONST_NULL));
    Bytecode.beforeEachReturn(
        method,
        code -> {
          code.visitVarInsn(ALOAD, 0);
          code.visitVarInsn(ALOAD, 1);
          code.visitMethodInsn(INVOKESTATIC, type.name, helper, parameters + Place.TYPE, false);
          code.visitInsn(POP);
        });
  }
}
