package dev.carryover.codegen;

import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.carryover.support.Names;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Keeps a codec's machine code small. Generated code reaches our primitives through methods that
 * only forward, and whose padding tells the JIT compilers whether to inline them.
 *
 * <p>The first compiler never may: with its counters, it made megabytes of the 1,000-field
 * benchmark, which then ran five times as slowly as in the interpreter. The second may until a
 * codec's budget is spent. Only the JVM's first few types have one, since the code of 200 types
 * would not stay in the processor's cache.
 */
final class InliningStubs {
  private record Use(String codecName, Method target) {}

  private static final int INLINED_CALLS = 600;
  private static final int INLINED_TYPES = 32;

  // Both guarded by the class's lock.
  private static final Map<Use, String> CLASSES = new HashMap<>();
  private static final Set<String> TYPES = new HashSet<>();

  private final MethodHandles.Lookup lookup;
  private final String codecName;
  private int budget;

  /** For one codec of the type with this name. */
  InliningStubs(MethodHandles.Lookup lookup, String codecName, String type) {
    this.lookup = lookup;
    this.codecName = codecName;
    synchronized (InliningStubs.class) {
      if (TYPES.size() < INLINED_TYPES) {
        TYPES.add(type);
      }
      budget = TYPES.contains(type) ? INLINED_CALLS : 0;
    }
  }

  /** Others are called directly, so that each place has its own profile of the receiver's class. */
  boolean existFor(Class<?> owner) {
    String format = Names.namespace(lookup.lookupClass().getPackageName());
    return (owner.getPackageName().startsWith(format) || owner == FieldSteps.class)
        && !owner.isInterface();
  }

  void call(MethodVisitor code, Method target) {
    code.visitMethodInsn(
        INVOKESTATIC,
        classFor(target),
        budget-- > 0 ? "inlined" : "called",
        typeOf(target).toMethodDescriptorString(),
        false);
  }

  private static MethodType typeOf(Method target) {
    MethodType type = MethodType.methodType(target.getReturnType(), target.getParameterTypes());
    return Modifier.isStatic(target.getModifiers())
        ? type
        : type.insertParameterTypes(0, target.getDeclaringClass());
  }

  private String classFor(Method target) {
    synchronized (InliningStubs.class) {
      return CLASSES.computeIfAbsent(new Use(codecName, target), unused -> define(target));
    }
  }

  private String define(Method target) {
    String name = codecName + "$" + target.getName() + CLASSES.size();
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    writer.visit(V17, ACC_FINAL, name, null, "java/lang/Object", null);
    forward(writer, "inlined", MethodCode.MAX_INLINED_BY_C1, target);
    forward(writer, "called", MethodCode.MAX_INLINED_BY_C2, target);
    try {
      // A method that is out of reach fails here, and not when a rare branch first calls it.
      lookup.unreflect(target);
      lookup.defineClass(writer.toByteArray());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot load a generated codec", e);
    }
    return name;
  }

  private static void forward(ClassWriter writer, String name, int padding, Method target) {
    String descriptor = typeOf(target).toMethodDescriptorString();
    MethodVisitor code = writer.visitMethod(ACC_STATIC, name, descriptor, null, null);
    MethodCode.pad(code, padding);
    int slot = 0;
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
      slot += parameter.getSize();
    }
    MethodCode.invoke(code, target.getDeclaringClass(), target);
    code.visitInsn(Type.getReturnType(descriptor).getOpcode(IRETURN));
    code.visitMaxs(0, 0);
  }
}
