package dev.carryover.codegen;

import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.F2D;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.GOTO;
import static org.objectweb.asm.Opcodes.I2D;
import static org.objectweb.asm.Opcodes.I2L;
import static org.objectweb.asm.Opcodes.ICONST_0;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.IFNULL;
import static org.objectweb.asm.Opcodes.ILOAD;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.IRETURN;
import static org.objectweb.asm.Opcodes.ISTORE;
import static org.objectweb.asm.Opcodes.NOP;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;
import static org.objectweb.asm.Opcodes.SIPUSH;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The bytecode of one generated method. */
final class MethodCode {
  /** HotSpot's compilers inline no method with more bytes than these. */
  static final int MAX_INLINED_BY_C1 = 35;

  static final int MAX_INLINED_BY_C2 = 325;

  private final Emitter emitter;
  private final MethodVisitor method;
  private final IdentityHashMap<Var, Integer> slots = new IdentityHashMap<>();
  private int nextSlot;

  private MethodCode(Emitter emitter, MethodVisitor method) {
    this.emitter = emitter;
    this.method = method;
  }

  static void write(Emitter emitter, MethodVisitor method, List<Var> parameters, Expr body) {
    MethodCode code = new MethodCode(emitter, method);
    parameters.forEach(code::slotOf);
    method.visitCode();
    body.emit(code);
    method.visitInsn(Type.getType(body.type).getOpcode(IRETURN));
    method.visitMaxs(0, 0);
  }

  private int slotOf(Var variable) {
    return slots.computeIfAbsent(
        variable,
        unused -> {
          int slot = nextSlot;
          nextSlot += Type.getType(variable.type).getSize();
          return slot;
        });
  }

  void load(Var variable) {
    method.visitVarInsn(Type.getType(variable.type).getOpcode(ILOAD), slotOf(variable));
  }

  void store(Var variable, Expr value) {
    value.emit(this);
    method.visitVarInsn(Type.getType(variable.type).getOpcode(ISTORE), slotOf(variable));
  }

  void increment(Var variable, int amount) {
    method.visitIincInsn(slotOf(variable), amount);
  }

  void pad() {
    pad(method, MAX_INLINED_BY_C2);
  }

  static void pad(MethodVisitor method, int bytes) {
    for (int i = 0; i < bytes; i++) {
      method.visitInsn(NOP);
    }
  }

  void pushNull() {
    method.visitInsn(ACONST_NULL);
  }

  void push(int value) {
    if (value >= -1 && value <= 5) {
      method.visitInsn(ICONST_0 + value);
    } else if (value == (short) value) {
      method.visitIntInsn(SIPUSH, value);
    } else {
      method.visitLdcInsn(value);
    }
  }

  void push(Object value, Class<?> type) {
    method.visitFieldInsn(
        GETSTATIC, emitter.name, emitter.fieldFor(value, type), Type.getDescriptor(type));
  }

  void call(Class<?> owner, Method target) {
    if (emitter.stubs.existFor(owner)) {
      emitter.stubs.call(method, target);
    } else {
      invoke(method, owner, target);
    }
  }

  static void invoke(MethodVisitor method, Class<?> owner, Method target) {
    int opcode =
        Modifier.isStatic(target.getModifiers())
            ? INVOKESTATIC
            : owner.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
    method.visitMethodInsn(
        opcode,
        Type.getInternalName(owner),
        target.getName(),
        Type.getMethodDescriptor(target),
        owner.isInterface());
  }

  void call(Routine routine) {
    method.visitMethodInsn(
        INVOKESTATIC, emitter.name, emitter.methodFor(routine), Emitter.descriptor(routine), false);
  }

  void invokeExact(MethodType type) {
    call(INVOKEVIRTUAL, MethodHandle.class, "invokeExact", type);
  }

  private void call(int opcode, Class<?> owner, String name, MethodType type) {
    method.visitMethodInsn(
        opcode, Type.getInternalName(owner), name, type.toMethodDescriptorString(), false);
  }

  void convert(Class<?> from, Class<?> to) {
    if (from == Expr.Never.class) {
      return;
    }
    if (to == void.class) {
      method.visitInsn(Type.getType(from).getSize() == 2 ? POP2 : POP);
    } else if (from.isPrimitive() && to.isPrimitive()) {
      method.visitInsn(to == long.class ? I2L : from == int.class ? I2D : F2D);
    } else if (from.isPrimitive()) {
      call(INVOKESTATIC, box(from), "valueOf", MethodType.methodType(box(from), from));
    } else if (to.isPrimitive()) {
      method.visitTypeInsn(CHECKCAST, Type.getInternalName(box(to)));
      call(INVOKEVIRTUAL, box(to), to.getName() + "Value", MethodType.methodType(to));
    } else if (!to.isAssignableFrom(from)) {
      method.visitTypeInsn(CHECKCAST, Type.getInternalName(to));
    }
  }

  private static Class<?> box(Class<?> primitive) {
    return MethodType.methodType(primitive).wrap().returnType();
  }

  private void jumpUnless(Expr condition, Label target) {
    condition.emit(this);
    method.visitJumpInsn(condition.type.isPrimitive() ? IFEQ : IFNULL, target);
  }

  void branch(Expr condition, Expr then, Expr otherwise) {
    Label second = new Label();
    Label end = new Label();
    jumpUnless(condition, second);
    then.emit(this);
    method.visitJumpInsn(GOTO, end);
    method.visitLabel(second);
    otherwise.emit(this);
    method.visitLabel(end);
  }

  void select(Expr index, List<Expr> cases) {
    Label[] starts = Stream.generate(Label::new).limit(cases.size()).toArray(Label[]::new);
    Label end = new Label();
    index.emit(this);
    method.visitTableSwitchInsn(0, starts.length - 1, starts[0], starts);
    for (int i = 0; i < starts.length; i++) {
      method.visitLabel(starts[i]);
      cases.get(i).emit(this);
      method.visitJumpInsn(GOTO, end);
    }
    method.visitLabel(end);
  }

  void loop(Expr condition, Expr body) {
    Label start = new Label();
    Label end = new Label();
    method.visitLabel(start);
    jumpUnless(condition, end);
    body.emit(this);
    method.visitJumpInsn(GOTO, start);
    method.visitLabel(end);
  }

  void raise(Expr exception) {
    exception.emit(this);
    method.visitInsn(ATHROW);
  }

  /** Guards must not nest within one method, since the outer one would be listed first. */
  void guard(Expr body, Var caught, Expr replacement) {
    Label start = new Label();
    Label handler = new Label();
    Label end = new Label();
    method.visitTryCatchBlock(
        start, handler, handler, Type.getInternalName(RuntimeException.class));
    method.visitLabel(start);
    body.emit(this);
    method.visitJumpInsn(GOTO, end);
    method.visitLabel(handler);
    method.visitVarInsn(ASTORE, slotOf(caught));
    raise(replacement);
    method.visitLabel(end);
  }
}
