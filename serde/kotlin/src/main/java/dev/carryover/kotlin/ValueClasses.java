package dev.carryover.kotlin;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.carryover.bind.classes.Access;
import dev.carryover.bind.classes.Introspector;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import kotlin.UByte;
import kotlin.UInt;
import kotlin.ULong;
import kotlin.UShort;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmConstructor;
import kotlin.metadata.jvm.JvmExtensionsKt;
import org.jspecify.annotations.Nullable;

/**
 * Kotlin compiles a property of {@code value class OrderId(val text: String)} to a {@code String}
 * field, but puts real instances in a list. Core sees instances everywhere, and writes their
 * content.
 */
final class ValueClasses {
  private static final Map<Class<?>, Integer> UNSIGNED_BITS =
      Map.of(UByte.class, 8, UShort.class, 16, UInt.class, 32, ULong.class, 64);

  private static final MethodHandle IS_NULL = Handles.ownMethod(MethodHandles.lookup(), "isNull");
  private static final MethodHandle WIDEN = Handles.ownMethod(MethodHandles.lookup(), "widen");
  private static final MethodHandle NARROW = Handles.ownMethod(MethodHandles.lookup(), "narrow");

  private ValueClasses() {}

  /** From what a field or parameter holds to an instance of its declared type. */
  static MethodHandle boxing(TypeUse declared, Class<?> held) throws ReflectiveOperationException {
    return isUnboxed(declared, held)
        ? keepingNull(declared, box(declared.raw()))
        : MethodHandles.identity(held);
  }

  /** The opposite of {@link #boxing}. */
  static MethodHandle unboxing(TypeUse declared, Class<?> held)
      throws ReflectiveOperationException {
    return isUnboxed(declared, held)
        ? keepingNull(declared, unbox(declared.raw()))
        : MethodHandles.identity(held);
  }

  /** The constant that a field or parameter starts with, as an instance of its declared type. */
  static Member.@Nullable Initial boxed(
      Member.@Nullable Initial initial, TypeUse declared, Class<?> held)
      throws ReflectiveOperationException {
    if (initial == null || !isUnboxed(declared, held)) {
      return initial;
    }
    MethodHandle boxing = boxing(declared, held);
    return new Member.Initial(
        () -> {
          Object content = initial.value().get();
          return content == null ? null : Handles.read(boxing, content);
        },
        initial.isConstant());
  }

  static Introspector.@Nullable Wrapper wrapperOf(Class<?> type)
      throws ReflectiveOperationException {
    Integer bits = UNSIGNED_BITS.get(type);
    if (bits != null) {
      return unsigned(type, bits);
    }
    KotlinClass kotlin = KotlinClass.of(type);
    if (!isValueClass(type) || kotlin.isOfStandardLibrary()) {
      return null;
    }
    KmConstructor primary =
        kotlin.metadata().getConstructors().stream()
            .filter(each -> !Attributes.isSecondary(each))
            .findFirst()
            .orElseThrow();
    Field field = Lineage.fields(type).get(0);
    TypeUse content =
        KotlinTypes.of(
                primary.getValueParameters().get(0).getType(),
                kotlin,
                TypeUse.of(field.getAnnotatedType()))
            .with(List.of(field.getAnnotations()), false);
    if (content.nullable()) {
      throw kotlin.refusal(
          "it holds a nullable value, which a schema could not tell from null. Put the ? after its own name");
    }
    // The constructor runs the class's init blocks, which boxing alone would skip.
    MethodHandle create =
        MethodHandles.filterReturnValue(
            Access.call(kotlin.find(requireNonNull(JvmExtensionsKt.getSignature(primary)))),
            box(type));
    return new Introspector.Wrapper(
        content,
        MethodHandles.filterReturnValue(unbox(type), boxing(content, field.getType())),
        MethodHandles.filterArguments(create, 0, unboxing(content, field.getType())));
  }

  /**
   * An unsigned number is written as the smallest of int, long and BigInteger that holds them all.
   */
  private static Introspector.Wrapper unsigned(Class<?> type, int bits)
      throws ReflectiveOperationException {
    return new Introspector.Wrapper(
        TypeUse.of(
            bits == Long.SIZE
                ? BigInteger.class
                : bits == Integer.SIZE ? Long.class : Integer.class),
        MethodHandles.filterReturnValue(
            unbox(type).asType(methodType(long.class, type)),
            MethodHandles.insertArguments(WIDEN, 0, bits)),
        MethodHandles.filterReturnValue(
            MethodHandles.insertArguments(NARROW, 0, bits),
            MethodHandles.explicitCastArguments(box(type), methodType(type, long.class))));
  }

  private static boolean isValueClass(Class<?> type) {
    return KotlinClass.isOne(type) && Attributes.isValue(KotlinClass.of(type).metadata());
  }

  private static boolean isUnboxed(TypeUse declared, Class<?> held) {
    return declared.raw() != held && isValueClass(declared.raw());
  }

  private static MethodHandle unbox(Class<?> type) throws ReflectiveOperationException {
    return Access.call(type.getDeclaredMethod("unbox-impl"));
  }

  private static MethodHandle box(Class<?> type) throws ReflectiveOperationException {
    return Access.call(type.getDeclaredMethod("box-impl", unbox(type).type().returnType()));
  }

  private static MethodHandle keepingNull(TypeUse declared, MethodHandle function) {
    return declared.nullable()
        ? MethodHandles.guardWithTest(
            IS_NULL.asType(function.type().changeReturnType(boolean.class)),
            MethodHandles.empty(function.type()),
            function)
        : function;
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static boolean isNull(@Nullable Object value) {
    return value == null;
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static Object widen(int bits, long signed) {
    if (bits == Long.SIZE) {
      return new BigInteger(Long.toUnsignedString(signed));
    }
    long value = signed & ((1L << bits) - 1);
    if (bits == Integer.SIZE) {
      return value;
    }
    return (int) value;
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static long narrow(int bits, Number value) {
    BigInteger exact =
        value instanceof BigInteger big ? big : BigInteger.valueOf(value.longValue());
    if (exact.signum() < 0 || exact.bitLength() > bits) {
      throw new Fault("the number is no unsigned number of " + bits + " bits");
    }
    return exact.longValue();
  }
}
