package dev.carryover.codegen;

import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ASTORE;
import static org.objectweb.asm.Opcodes.ATHROW;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.F2D;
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
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/** The bytecode of one generated method. */
final class MethodCode {
  /** HotSpot inlines no method with more bytes than this. */
  private static final int MAX_INLINED = 325;

  private final ClassCode owner;
  private final MethodVisitor method;
  private final IdentityHashMap<Var, Integer> slots = new IdentityHashMap<>();
  private int nextSlot;

  private MethodCode(ClassCode owner, MethodVisitor method) {
    this.owner = owner;
    this.method = method;
  }

  /** The method is static if there is no {@code self}. */
  static void write(
      ClassCode owner, MethodVisitor method, @Nullable Var self, List<Var> parameters, Expr body) {
    MethodCode code = new MethodCode(owner, method);
    if (self != null) {
      code.slotOf(self);
    }
    parameters.forEach(code::slotOf);
    method.visitCode();
    body.emit(code);
    method.visitInsn(Type.getType(body.type).getOpcode(IRETURN));
    method.visitMaxs(0, code.nextSlot);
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
    for (int i = 0; i < MAX_INLINED; i++) {
      method.visitInsn(NOP);
    }
  }

  void pushNull() {
    method.visitInsn(ACONST_NULL);
  }

  void push(int value) {
    owner.push(method, value);
  }

  static void push(MethodVisitor method, int value) {
    if (value >= -1 && value <= 5) {
      method.visitInsn(ICONST_0 + value);
    } else if (value == (short) value) {
      method.visitIntInsn(SIPUSH, value);
    } else {
      method.visitLdcInsn(value);
    }
  }

  void push(Object value, Class<?> type) {
    owner.push(method, value, type);
  }

  void call(Class<?> type, Method target) {
    checkAccess(type, target);
    int opcode =
        Modifier.isStatic(target.getModifiers())
            ? INVOKESTATIC
            : type.isInterface() ? INVOKEINTERFACE : INVOKEVIRTUAL;
    method.visitMethodInsn(
        opcode,
        Type.getInternalName(type),
        target.getName(),
        Type.getMethodDescriptor(target),
        type.isInterface());
  }

  /** A method that is out of reach fails here, and not when a rare branch first calls it. */
  private void checkAccess(Class<?> type, Method target) {
    String here = owner.lookup.lookupClass().getPackageName();
    int access = target.getModifiers();
    boolean seesType = Modifier.isPublic(type.getModifiers()) || type.getPackageName().equals(here);
    boolean seesMethod =
        Modifier.isPublic(access)
            || (!Modifier.isPrivate(access)
                && target.getDeclaringClass().getPackageName().equals(here));
    if (!seesType || !seesMethod) {
      throw new IllegalStateException("A generated codec cannot call " + target);
    }
  }

  void call(Routine routine, Expr[] arguments) {
    owner.beginCall(method, routine);
    for (int i = 0; i < arguments.length; i++) {
      arguments[i].as(routine.parameters.get(i).type).emit(this);
    }
    owner.call(method, routine);
  }

  boolean isShared() {
    return owner instanceof SharedPieces.PieceCode;
  }

  /** Only in shared code. The routines all have the same parameters, and are given those. */
  void callAt(Routine[] table, Var index) {
    ((SharedPieces.PieceCode) owner).pushTable(method, table);
    load(index);
    method.visitInsn(AALOAD);
    table[0].parameters.forEach(this::load);
    owner.call(method, table[0]);
  }

  void invokeExact(MethodType type) {
    call(method, INVOKEVIRTUAL, MethodHandle.class, "invokeExact", type);
  }

  private static void call(
      MethodVisitor method, int opcode, Class<?> owner, String name, MethodType type) {
    method.visitMethodInsn(
        opcode, Type.getInternalName(owner), name, type.toMethodDescriptorString(), false);
  }

  void convert(Class<?> from, Class<?> to) {
    convert(method, from, to);
  }

  static void convert(MethodVisitor method, Class<?> from, Class<?> to) {
    if (from == Expr.Never.class) {
      return;
    }
    if (to == void.class) {
      method.visitInsn(Type.getType(from).getSize() == 2 ? POP2 : POP);
    } else if (from.isPrimitive() && to.isPrimitive()) {
      method.visitInsn(to == long.class ? I2L : from == int.class ? I2D : F2D);
    } else if (from.isPrimitive()) {
      call(method, INVOKESTATIC, box(from), "valueOf", MethodType.methodType(box(from), from));
    } else if (to.isPrimitive()) {
      method.visitTypeInsn(CHECKCAST, Type.getInternalName(box(to)));
      call(method, INVOKEVIRTUAL, box(to), to.getName() + "Value", MethodType.methodType(to));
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
