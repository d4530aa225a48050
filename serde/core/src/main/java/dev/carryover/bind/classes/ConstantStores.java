package dev.carryover.bind.classes;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.support.Names;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Follows a constructor's bytecode, and notes what it stores in fields and variables. Running the
 * constructor would not do: {@code LocalDate.now()} gives the same value twice, but a schema that
 * stated it would change every day.
 */
final class ConstantStores extends MethodVisitor {
  /** A constant, or something else. */
  record Value(Kind kind, Object content) {
    private static final Value OTHER = new Value(Kind.OTHER, "");

    enum Kind {
      OTHER,
      NULL,
      LITERAL,
      /** The content is the class's internal name, a dot and the field's name. */
      STATIC_FIELD,
      EMPTY_COLLECTION
    }

    /** Null if this is no constant of the type. */
    Member.@Nullable Initial as(Class<?> type, ClassLoader loader) {
      Class<?> boxed = methodType(type).wrap().returnType();
      Object constant =
          switch (kind) {
            case OTHER, NULL -> null;
            case LITERAL -> content instanceof Integer number ? narrowed(number, boxed) : content;
            case STATIC_FIELD -> staticConstant(loader);
            case EMPTY_COLLECTION ->
                Stream.of(new ArrayList<>(), new LinkedHashSet<>(), new LinkedHashMap<>())
                    .filter(boxed::isInstance)
                    .findFirst()
                    .orElse(null);
          };
      return kind == Kind.NULL || boxed.isInstance(constant)
          ? new Member.Initial(
              () -> kind == Kind.EMPTY_COLLECTION ? emptyLike(constant) : constant, true)
          : null;
    }

    private static Object emptyLike(@Nullable Object collection) {
      return collection instanceof Map
          ? new LinkedHashMap<>()
          : collection instanceof Set ? new LinkedHashSet<>() : new ArrayList<>();
    }

    /** Bytecode has only {@code int} for all the smaller types. */
    private static Object narrowed(int number, Class<?> boxed) {
      return Map.<Class<?>, Object>of(
              Boolean.class, number != 0,
              Byte.class, (byte) number,
              Short.class, (short) number,
              Character.class, (char) number)
          .getOrDefault(boxed, number);
    }

    /** An enum's constant, or one of the JDK's such as {@code BigDecimal.ZERO}. */
    private @Nullable Object staticConstant(ClassLoader loader) {
      String name = (String) content;
      try {
        Field field =
            Class.forName(Names.namespace(name).replace('/', '.'), false, loader)
                .getDeclaredField(Names.simple(name));
        boolean isFixed = field.isEnumConstant() || name.matches("java/(lang|math|time)/.*");
        return isFixed && field.trySetAccessible() ? field.get(null) : null;
      } catch (ReflectiveOperationException inheritedField) {
        return null;
      }
    }
  }

  private static final Value EMPTY = new Value(Value.Kind.EMPTY_COLLECTION, "");

  /** Calls that take nothing and give an empty collection, such as {@code List.of()}. */
  private static final String MAKES_EMPTY =
      "java/util/((Array|Linked)List|(Linked)?Hash(Set|Map))\\.<init>|java/util/(List|Set|Map)\\.of"
          + "|(java/util/Collections|kotlin/collections/\\w+Kt)\\.empty(List|Set|Map)";

  private static final String BOXES = "java/lang/(?!String)\\w+\\.valueOf\\([ZBSCIJFD]\\).*";

  /** The key under which a method's results are noted. */
  static final Object RESULT = "return";

  private final String owner;

  /** By the field's name or the variable's slot. */
  private final Map<Object, List<Value>> stores = new HashMap<>();

  /** The top of the operand stack, as far down as it is known. */
  private final Deque<Value> stack = new ArrayDeque<>();

  /** Kotlin parks a static field's value in a variable while it checks it for null. */
  private final Map<Integer, Value> variables = new HashMap<>();

  private final Set<Label> passed = new HashSet<>();

  /** The targets of jumps that skip the current instruction. */
  private final Set<Label> ahead = new HashSet<>();

  private int unconstructed;
  private boolean callsAnother;

  ConstantStores(String owner) {
    super(Opcodes.ASM9);
    this.owner = owner;
  }

  /** Whether it begins with {@code this(…)}. */
  boolean callsAnother() {
    return callsAnother;
  }

  List<Value> storedIn(Object fieldOrSlot) {
    return stores.getOrDefault(fieldOrSlot, List.of());
  }

  private void store(Object fieldOrSlot, Value value) {
    stores.computeIfAbsent(fieldOrSlot, any -> new ArrayList<>()).add(value);
    stack.clear();
  }

  private Value top() {
    return stack.isEmpty() ? Value.OTHER : stack.element();
  }

  private void push(Object literal) {
    stack.push(new Value(Value.Kind.LITERAL, literal));
  }

  @Override
  public void visitInsn(int opcode) {
    if (opcode == Opcodes.ACONST_NULL) {
      stack.push(new Value(Value.Kind.NULL, ""));
    } else if (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.DCONST_1) {
      push(
          List.of(-1, 0, 1, 2, 3, 4, 5, 0L, 1L, 0f, 1f, 2f, 0d, 1d)
              .get(opcode - Opcodes.ICONST_M1));
    } else if (opcode == Opcodes.DUP && top().kind == Value.Kind.STATIC_FIELD) {
      stack.push(top());
    } else if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.ARETURN) {
      store(RESULT, top());
    } else {
      stack.clear();
    }
  }

  @Override
  public void visitIntInsn(int opcode, int operand) {
    if (opcode == Opcodes.NEWARRAY) {
      stack.clear();
    } else {
      push(operand);
    }
  }

  @Override
  public void visitLdcInsn(Object literal) {
    push(literal);
  }

  @Override
  public void visitVarInsn(int opcode, int slot) {
    if (opcode >= Opcodes.ISTORE) {
      variables.put(slot, top().kind == Value.Kind.STATIC_FIELD ? top() : Value.OTHER);
      store(slot, top());
    } else {
      stack.push(variables.getOrDefault(slot, Value.OTHER));
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String holder, String name, String descriptor) {
    if (opcode == Opcodes.GETSTATIC) {
      stack.push(new Value(Value.Kind.STATIC_FIELD, holder + "." + name));
      return;
    }
    if (opcode == Opcodes.PUTFIELD && holder.equals(owner)) {
      store(name, ahead.isEmpty() ? top() : Value.OTHER);
    } else if (opcode == Opcodes.GETFIELD && storedIn(name).contains(EMPTY)) {
      // It may be about to fill the collection.
      stores.put(name, new ArrayList<>(List.of(Value.OTHER)));
    }
    stack.clear();
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    unconstructed += opcode == Opcodes.NEW ? 1 : 0;
    if (opcode != Opcodes.CHECKCAST) {
      stack.clear();
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String holder, String name, String descriptor, boolean isInterface) {
    if (name.equals("<init>") && unconstructed-- == 0) {
      callsAnother = holder.equals(owner);
      unconstructed = 0;
      stack.clear();
    } else if (descriptor.startsWith("()") && (holder + "." + name).matches(MAKES_EMPTY)) {
      stack.clear();
      stack.push(EMPTY);
    } else if (name.equals("checkNotNullExpressionValue") && stack.size() >= 2) {
      stack.pop();
      stack.pop();
    } else if (!(holder + "." + name + descriptor).matches(BOXES)) {
      stack.clear();
    }
  }

  @Override
  public void visitInvokeDynamicInsn(
      String name, String descriptor, Handle bootstrap, Object... arguments) {
    stack.clear();
  }

  @Override
  public void visitMultiANewArrayInsn(String descriptor, int dimensions) {
    stack.clear();
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    mayJumpTo(target);
  }

  @Override
  public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... cases) {
    mayJumpTo(otherwise, cases);
  }

  @Override
  public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
    mayJumpTo(otherwise, cases);
  }

  private void mayJumpTo(Label target, Label... others) {
    Stream.concat(Stream.of(target), Stream.of(others))
        .filter(label -> !passed.contains(label))
        .forEach(ahead::add);
    stack.clear();
  }

  /** Where branches meet, as in {@code a ? 1 : 2}, a value may come from either. */
  @Override
  public void visitLabel(Label label) {
    passed.add(label);
    if (ahead.remove(label)) {
      stack.clear();
      variables.clear();
    }
  }
}
