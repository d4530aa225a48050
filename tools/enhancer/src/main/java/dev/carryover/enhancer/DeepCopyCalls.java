package dev.carryover.enhancer;

import static dev.carryover.enhancer.AvroClasses.GENERIC_DATA;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.DUP;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.V1_8;

import java.io.IOException;
import java.lang.invoke.LambdaMetafactory;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Redirects calls such as {@code SpecificData.get().deepCopy(schema, order)}, in any class, to a
 * copy that keeps unknown fields. They go through one added method, which finds out on its first
 * call whether Carryover is there, and otherwise calls Avro as before.
 */
final class DeepCopyCalls {
  static final String DESCRIPTOR = "(Lorg/apache/avro/Schema;Ljava/lang/Object;)Ljava/lang/Object;";

  private static final String NAME = "deepCopy";
  private static final String BRIDGE = "carryover$deepCopy";
  private static final String WITH_MODEL = "(L" + GENERIC_DATA + ";" + DESCRIPTOR.substring(1);
  private static final String LINK = "carryover$linkDeepCopy";
  private static final String LINK_DESCRIPTOR =
      "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;)"
          + "Ljava/lang/invoke/CallSite;";
  private static final Set<String> MODELS =
      Set.of(GENERIC_DATA, AvroClasses.SPECIFIC_DATA, "org/apache/avro/reflect/ReflectData");

  private final ClassNode type;
  private final ClassSource classes;
  private final boolean isInterface;

  private DeepCopyCalls(ClassNode type, ClassSource classes) {
    this.type = type;
    this.classes = classes;
    this.isInterface = (type.access & ACC_INTERFACE) != 0;
  }

  /** False for the classes that a redirected call ends in. */
  static boolean appliesTo(String className) {
    return !className.startsWith("org/apache/avro/") && !className.equals(AvroClasses.RUNTIME);
  }

  /** Tells whether the class had any such call. */
  static boolean redirect(ClassNode type, ClassSource classes)
      throws EnhancementException, IOException {
    return new DeepCopyCalls(type, classes).redirectAll();
  }

  private boolean redirectAll() throws EnhancementException, IOException {
    boolean found = false;
    for (MethodNode method : type.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        found |= instruction instanceof MethodInsnNode call && redirectCall(call);
        found |= instruction instanceof InvokeDynamicInsnNode call && redirectReference(call);
      }
    }
    if (found && (type.version & 0xFFFF) < V1_8) {
      throw EnhancementException.ofClass(
          type.name, "it calls Avro's deepCopy, and is compiled for a Java before 8");
    }
    if (found && Bytecode.method(type, BRIDGE, WITH_MODEL).isEmpty()) {
      addBridge();
    }
    return found;
  }

  private boolean redirectCall(MethodInsnNode call) throws IOException {
    if (call.getOpcode() != INVOKEVIRTUAL || !isDeepCopy(call.owner, call.name, call.desc)) {
      return false;
    }
    call.setOpcode(INVOKESTATIC);
    call.owner = type.name;
    call.name = BRIDGE;
    call.desc = WITH_MODEL;
    call.itf = isInterface;
    return true;
  }

  private boolean redirectReference(InvokeDynamicInsnNode lambda)
      throws EnhancementException, IOException {
    if (!(lambda.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")
        && lambda.bsmArgs[1] instanceof Handle target
        && target.getTag() == H_INVOKEVIRTUAL
        && isDeepCopy(target.getOwner(), target.getName(), target.getDesc()))) {
      return false;
    }
    if (lambda.bsmArgs.length > 3
        && ((int) lambda.bsmArgs[3] & LambdaMetafactory.FLAG_SERIALIZABLE) != 0) {
      throw EnhancementException.ofClass(
          type.name,
          "it has a serializable reference to Avro's deepCopy, whose serial form names that"
              + " method. Write it as a lambda");
    }
    lambda.bsmArgs[1] = new Handle(H_INVOKESTATIC, type.name, BRIDGE, WITH_MODEL, isInterface);
    if (Type.getArgumentCount(lambda.desc) == 1) {
      // A captured model must have exactly the type of the parameter that it becomes.
      lambda.desc = "(L" + GENERIC_DATA + ";)" + Type.getReturnType(lambda.desc);
    }
    return true;
  }

  private boolean isDeepCopy(String owner, String name, String descriptor) throws IOException {
    if (!name.equals(NAME) || !descriptor.equals(DESCRIPTOR)) {
      return false;
    }
    Set<String> seen = new HashSet<>();
    while (owner != null && !MODELS.contains(owner) && seen.add(owner)) {
      byte[] classFile = owner.startsWith("java/") ? null : classes.find(owner);
      if (classFile == null) {
        return false;
      }
      owner = new ClassReader(classFile).getSuperName();
    }
    return owner != null && MODELS.contains(owner);
  }

  private void addBridge() {
    MethodVisitor bridge = Bytecode.addHelper(type, BRIDGE, WITH_MODEL);
    for (int argument = 0; argument < 3; argument++) {
      bridge.visitVarInsn(ALOAD, argument);
    }
    bridge.visitInvokeDynamicInsn(
        NAME,
        WITH_MODEL,
        new Handle(H_INVOKESTATIC, type.name, LINK, LINK_DESCRIPTOR, isInterface));
    bridge.visitInsn(ARETURN);

    Handle ours = new Handle(H_INVOKESTATIC, AvroClasses.RUNTIME, NAME, WITH_MODEL, false);
    Handle avros = new Handle(H_INVOKEVIRTUAL, GENERIC_DATA, NAME, DESCRIPTOR, false);
    Bytecode.returnWithFallback(
        Bytecode.addHelper(type, LINK, LINK_DESCRIPTOR),
        usual -> newCallSite(usual, ours),
        fallback -> newCallSite(fallback, avros));
  }

  private static void newCallSite(MethodVisitor code, Handle target) {
    String site = "java/lang/invoke/ConstantCallSite";
    code.visitTypeInsn(NEW, site);
    code.visitInsn(DUP);
    code.visitLdcInsn(target);
    code.visitMethodInsn(
        INVOKESPECIAL, site, "<init>", "(Ljava/lang/invoke/MethodHandle;)V", false);
  }
}
