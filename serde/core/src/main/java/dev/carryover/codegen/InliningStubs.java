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
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * Keeps a codec's machine code small. Generated code reaches our primitives through methods that
 * only forward, and whose padding tells the JIT compilers whether to inline them.
 *
 * <p>The first compiler never may: with a copy of each primitive and its counters, 200 types run
 * five times as slowly. The second may until a codec's budget is spent, which gains up to a third.
 * Codecs share their stubs, so that each is compiled once.
 */
final class InliningStubs {
  private record Stub(String owner, String name, String descriptor) {}

  private static final int INLINED_CALLS = 600;
  private static final AtomicInteger CLASSES = new AtomicInteger();

  /** For each compiler, by target and padding. A race only defines a stub twice. */
  private static final ClassValue<Map<List<?>, Stub>> DEFINED =
      new ClassValue<>() {
        @Override
        protected Map<List<?>, Stub> computeValue(Class<?> compiler) {
          return new ConcurrentHashMap<>();
        }
      };

  private final MethodHandles.Lookup lookup;
  private final String className;
  private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
  private final Map<List<?>, Stub> added = new HashMap<>();
  private int budget = INLINED_CALLS;

  /** For one codec. */
  InliningStubs(MethodHandles.Lookup lookup) {
    this.lookup = lookup;
    this.className =
        Type.getInternalName(lookup.lookupClass()) + "$Stubs" + CLASSES.incrementAndGet();
    writer.visit(V17, ACC_FINAL, className, null, "java/lang/Object", null);
  }

  /** Others are called directly, so that each place has its own profile of the receiver's class. */
  boolean existFor(Class<?> owner) {
    String format = Names.namespace(lookup.lookupClass().getPackageName());
    return (owner.getPackageName().startsWith(format) || owner == FieldSteps.class)
        && !owner.isInterface();
  }

  void call(MethodVisitor code, Method target) {
    int padding = budget-- > 0 ? MethodCode.MAX_INLINED_BY_C1 : MethodCode.MAX_INLINED_BY_C2;
    List<?> key = List.of(target, padding);
    Stub stub = added.getOrDefault(key, DEFINED.get(lookup.lookupClass()).get(key));
    if (stub == null) {
      stub = forward(target, padding);
      added.put(key, stub);
    }
    code.visitMethodInsn(INVOKESTATIC, stub.owner, stub.name, stub.descriptor, false);
  }

  /** Loads the stubs that no earlier codec has needed, as one class. */
  void define() throws IllegalAccessException {
    if (!added.isEmpty()) {
      lookup.defineClass(writer.toByteArray());
      DEFINED.get(lookup.lookupClass()).putAll(added);
    }
  }

  private Stub forward(Method target, int padding) {
    checkAccess(target);
    MethodType type = MethodType.methodType(target.getReturnType(), target.getParameterTypes());
    if (!Modifier.isStatic(target.getModifiers())) {
      type = type.insertParameterTypes(0, target.getDeclaringClass());
    }
    Stub stub =
        new Stub(className, target.getName() + "$" + added.size(), type.toMethodDescriptorString());
    MethodVisitor code = writer.visitMethod(ACC_STATIC, stub.name, stub.descriptor, null, null);
    MethodCode.pad(code, padding);
    int slot = 0;
    for (Type parameter : Type.getArgumentTypes(stub.descriptor)) {
      code.visitVarInsn(parameter.getOpcode(ILOAD), slot);
      slot += parameter.getSize();
    }
    MethodCode.invoke(code, target.getDeclaringClass(), target);
    code.visitInsn(Type.getReturnType(stub.descriptor).getOpcode(IRETURN));
    code.visitMaxs(0, 0);
    return stub;
  }

  /** A method that is out of reach fails here, and not when a rare branch first calls it. */
  private void checkAccess(Method target) {
    Class<?> owner = target.getDeclaringClass();
    boolean isInReach =
        owner.getPackageName().equals(lookup.lookupClass().getPackageName())
            ? !Modifier.isPrivate(target.getModifiers())
            : Modifier.isPublic(target.getModifiers() & owner.getModifiers());
    if (!isInReach) {
      throw new IllegalStateException("A generated codec cannot call " + target);
    }
  }
}
