package dev.carryover.codegen;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.IdentityKey;
import dev.carryover.support.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * A codec as one hidden class, which unloads with the last reference to its instance. Its constants
 * arrive as class data. They are copied into static final fields because JDK 17 will not compile a
 * method with a dynamic constant on a branch that has not run yet.
 */
public final class OwnClass extends ClassCode {
  private static final int MAX_NAME = 40;

  private final ClassWriter writer = computingFrames();
  private final Map<IdentityKey, String> fields = new HashMap<>();
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();
  private final IdentityHashMap<Routine, String> methods = new IdentityHashMap<>();
  private final List<Routine> routines = new ArrayList<>();

  /** The type's name shows in profiles. */
  OwnClass(MethodHandles.Lookup lookup, String typeName) {
    super(lookup, "Codec" + lettersOf(Names.simple(typeName)));
  }

  private static String lettersOf(String name) {
    StringBuilder letters = new StringBuilder();
    for (int i = 0; i < Math.min(name.length(), MAX_NAME); i++) {
      char each = name.charAt(i);
      if (each < 0x80 && Character.isLetterOrDigit(each)) {
        letters.append(each);
      }
    }
    return letters.toString();
  }

  Object implement(Class<?> type, List<Var> parameters, Expr body) {
    byte[] bytes = write(type, parameters, body);
    dump(bytes);
    return load(bytes, constants.toArray());
  }

  private byte[] write(Class<?> type, List<Var> parameters, Expr body) {
    writer.visit(
        V17,
        ACC_PUBLIC | ACC_FINAL,
        name,
        null,
        "java/lang/Object",
        new String[] {Type.getInternalName(type)});
    writeConstructor(writer, Object.class);
    Method entry = type.getMethods()[0];
    MethodCode.write(
        this,
        method(ACC_PUBLIC, entry.getName(), Type.getMethodDescriptor(entry)),
        new Var(Object.class),
        parameters,
        body.as(entry.getReturnType()));
    // Writing a routine may add others.
    for (int i = 0; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      MethodCode.write(
          this,
          method(ACC_STATIC, methodFor(routine), routine.descriptor()),
          null,
          routine.parameters,
          routine.body());
    }
    writeInitializer();
    return writer.toByteArray();
  }

  private MethodVisitor method(int access, String name, String descriptor) {
    return writer.visitMethod(access, name, descriptor, null, null);
  }

  private String methodFor(Routine routine) {
    return methods.computeIfAbsent(
        routine,
        unused -> {
          routines.add(routine);
          return "m" + routines.size();
        });
  }

  @Override
  void push(MethodVisitor code, int value) {
    MethodCode.push(code, value);
  }

  @Override
  void push(MethodVisitor code, Object value, Class<?> type) {
    code.visitFieldInsn(GETSTATIC, name, fieldFor(value, type), Type.getDescriptor(type));
  }

  @Override
  void beginCall(MethodVisitor code, Routine routine) {}

  @Override
  void call(MethodVisitor code, Routine routine) {
    code.visitMethodInsn(INVOKESTATIC, name, methodFor(routine), routine.descriptor(), false);
  }

  private String fieldFor(Object value, Class<?> type) {
    return fields.computeIfAbsent(
        new IdentityKey(value, type),
        unused -> {
          constants.add(value);
          constantTypes.add(type);
          return "c" + (constants.size() - 1);
        });
  }

  private void writeInitializer() {
    MethodVisitor code = method(ACC_STATIC, "<clinit>", "()V");
    String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
    code.visitMethodInsn(
        INVOKESTATIC, Type.getInternalName(MethodHandles.class), "lookup", "()" + lookup, false);
    code.visitMethodInsn(
        INVOKESTATIC,
        Type.getInternalName(OwnClass.class),
        "constantsOf",
        "(" + lookup + ")[Ljava/lang/Object;",
        false);
    for (int i = 0; i < constants.size(); i++) {
      Type type = Type.getType(constantTypes.get(i));
      writer.visitField(ACC_STATIC | ACC_FINAL, "c" + i, type.getDescriptor(), null, null);
      code.visitInsn(DUP);
      code.visitLdcInsn(i);
      code.visitInsn(AALOAD);
      code.visitTypeInsn(CHECKCAST, type.getInternalName());
      code.visitFieldInsn(PUTSTATIC, name, "c" + i, type.getDescriptor());
    }
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }

  /** Called by generated code. */
  public static Object[] constantsOf(MethodHandles.Lookup generated) throws IllegalAccessException {
    return MethodHandles.classData(generated, ConstantDescs.DEFAULT_NAME, Object[].class);
  }

  private static void dump(byte[] bytes) {
    String folder = System.getProperty(Emitter.DUMP);
    if (folder != null) {
      try {
        Path parent = Files.createDirectories(Path.of(folder));
        Files.write(Files.createTempFile(parent, "Codec", ".class"), bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
