package dev.carryover.bind.classes;

import dev.carryover.support.PerClass;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Tells the Java records whose constructor and accessors do only what the compiler's own do. Making
 * one cannot fail or change a value, so it may be put off.
 */
public final class PlainRecords {
  private static final PerClass<Boolean> PLAIN = new PerClass<>(PlainRecords::inspect);

  private PlainRecords() {}

  public static boolean isPlain(Class<?> type) {
    return type.isRecord() && !Lineage.isKotlin(type) && PLAIN.get(type);
  }

  private static boolean inspect(Class<?> type) {
    Map<String, List<Object>> code = new HashMap<>();
    ClassFile.visit(
        type,
        new ClassVisitor(Opcodes.ASM9) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] thrown) {
            return new Trace(code.computeIfAbsent(name + descriptor, any -> new ArrayList<>()));
          }
        });
    StringBuilder parameters = new StringBuilder();
    List<Object> stores = new ArrayList<>(List.of(0, "<init>"));
    int slot = 1;
    for (RecordComponent component : type.getRecordComponents()) {
      String name = component.getName();
      Type held = Type.getType(component.getType());
      if (!List.of(0, name, "return").equals(code.get(name + "()" + held))) {
        return false;
      }
      parameters.append(held);
      stores.addAll(List.of(0, slot, name));
      slot += held.getSize();
    }
    stores.add("return");
    return stores.equals(code.get("<init>(" + parameters + ")V"));
  }

  /**
   * Lists the slots, fields and methods that a method uses, and its other steps. A constant or a
   * jump does not show, but is of no use without a step that does.
   */
  private static final class Trace extends MethodVisitor {
    private final List<Object> steps;

    Trace(List<Object> steps) {
      super(Opcodes.ASM9);
      this.steps = steps;
    }

    @Override
    public void visitVarInsn(int opcode, int slot) {
      steps.add(slot);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
      steps.add(name);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean isInterface) {
      steps.add(name);
    }

    @Override
    public void visitInsn(int opcode) {
      steps.add(opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN ? "return" : "(other)");
    }

    @Override
    public void visitIincInsn(int slot, int increment) {
      steps.add("(other)");
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
      steps.add("(other)");
    }

    @Override
    public void visitInvokeDynamicInsn(
        String name, String descriptor, Handle bootstrap, Object... arguments) {
      steps.add("(other)");
    }
  }
}
