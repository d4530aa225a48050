package dev.carryover.codegen;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.PUTSTATIC;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Fault;
import dev.carryover.support.IdentityKey;
import dev.carryover.support.Names;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Turns an expression into a hidden class, which unloads with the last reference to its instance.
 *
 * <p>Nothing from a schema becomes code: names, defaults and handles arrive as class data. They are
 * copied into static final fields because JDK 17 will not compile a method with a dynamic constant
 * on a branch that has not run yet.
 */
public final class Emitter {

  /** The system property that names a folder for a copy of each class. */
  private static final String DUMP = "carryover.dump.classes";

  private static final int MAX_NAME = 40;

  private final ClassWriter writer =
      new ClassWriter(ClassWriter.COMPUTE_FRAMES) {
        @Override
        protected String getCommonSuperClass(String one, String other) {
          return "java/lang/Object"; // Branches are converted to one type before they meet.
        }
      };
  private final Map<IdentityKey, String> fields = new HashMap<>();
  private final List<Object> constants = new ArrayList<>();
  private final List<Class<?>> constantTypes = new ArrayList<>();
  private final IdentityHashMap<Routine, String> methods = new IdentityHashMap<>();
  private final List<Routine> routines = new ArrayList<>();

  /** The internal name of the class. */
  final String name;

  final InliningStubs stubs;

  private Emitter(MethodHandles.Lookup lookup, String typeName) {
    String folder = lookup.lookupClass().getPackageName().replace('.', '/');
    this.name = folder + "/Codec" + lettersOf(Names.simple(typeName));
    this.stubs = new InliningStubs(lookup);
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

  /**
   * An instance of the interface, whose only method runs {@code body} for the type with that name.
   *
   * @param lookup its package gets the class, which can then call that package's own methods
   */
  public static <T> T implement(
      MethodHandles.Lookup lookup,
      Class<T> type,
      String typeName,
      List<Var> parameters,
      Expr body) {
    Emitter emitter = new Emitter(lookup, typeName);
    try {
      byte[] bytes = emitter.write(type, parameters, body);
      dump(bytes);
      emitter.stubs.define();
      MethodHandles.Lookup hidden =
          lookup.defineHiddenClassWithClassData(bytes, emitter.constants.toArray(), true);
      // Not by reflection: the class is in a format's module, which does not export its package.
      return type.cast(
          hidden.findConstructor(hidden.lookupClass(), MethodType.methodType(void.class)).invoke());
    } catch (ClassTooLargeException | MethodTooLargeException e) {
      throw new Fault("the schema is too large to compile", e);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException("Cannot load a generated codec", e);
    }
  }

  private byte[] write(Class<?> type, List<Var> parameters, Expr body) {
    writer.visit(
        V17,
        ACC_PUBLIC | ACC_FINAL,
        name,
        null,
        "java/lang/Object",
        new String[] {Type.getInternalName(type)});
    writeConstructor();
    Method entry = type.getMethods()[0];
    List<Var> withThis = new ArrayList<>(List.of(new Var(Object.class)));
    withThis.addAll(parameters);
    MethodCode.write(
        this,
        method(ACC_PUBLIC, entry.getName(), Type.getMethodDescriptor(entry)),
        withThis,
        body.as(entry.getReturnType()));
    // Writing a routine may add others.
    for (int i = 0; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      MethodCode.write(
          this,
          method(ACC_STATIC, methodFor(routine), descriptor(routine)),
          routine.parameters,
          routine.body.get().as(routine.returns));
    }
    writeInitializer();
    return writer.toByteArray();
  }

  private MethodVisitor method(int access, String name, String descriptor) {
    return writer.visitMethod(access, name, descriptor, null, null);
  }

  String methodFor(Routine routine) {
    return methods.computeIfAbsent(
        routine,
        unused -> {
          routines.add(routine);
          return "m" + routines.size();
        });
  }

  static String descriptor(Routine routine) {
    return MethodType.methodType(
            routine.returns, routine.parameters.stream().map(p -> p.type).toArray(Class<?>[]::new))
        .toMethodDescriptorString();
  }

  String fieldFor(Object value, Class<?> type) {
    return fields.computeIfAbsent(
        new IdentityKey(value, type),
        unused -> {
          constants.add(value);
          constantTypes.add(type);
          return "c" + (constants.size() - 1);
        });
  }

  private void writeConstructor() {
    MethodVisitor code = method(ACC_PUBLIC, "<init>", "()V");
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    code.visitInsn(RETURN);
    code.visitMaxs(0, 0);
  }

  private void writeInitializer() {
    MethodVisitor code = method(ACC_STATIC, "<clinit>", "()V");
    String lookup = Type.getDescriptor(MethodHandles.Lookup.class);
    code.visitMethodInsn(
        INVOKESTATIC, Type.getInternalName(MethodHandles.class), "lookup", "()" + lookup, false);
    code.visitMethodInsn(
        INVOKESTATIC,
        Type.getInternalName(Emitter.class),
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
    String folder = System.getProperty(DUMP);
    if (folder != null) {
      try {
        Files.write(Files.createTempFile(Path.of(folder), "Codec", ".class"), bytes);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
