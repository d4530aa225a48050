package dev.carryover.thrift.bind;

import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.invoke;
import static dev.carryover.codegen.Expr.sequence;
import static dev.carryover.codegen.Expr.when;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.carryover.bind.Places.Place;
import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.thrift.bind.CompiledStructBinding.Accessor;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.protocol.ProtocolWriter;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Generates the code that goes through a struct's fields one after the other. It only orders calls,
 * each with a branch of its own for the processor to predict, and decides no rule.
 */
final class StructCompiler {
  /** Reads for as long as the fields are declared ones in the order of their ids. */
  interface FieldsInOrder {
    void read(StructReader reader, @Nullable Object[] values, @Nullable StructOrigin origin);
  }

  /**
   * Writes a value that has no origin. False, with nothing written, if it lacks a required field.
   */
  interface FreshWriter {
    boolean write(StructWriter writer, ProtocolWriter out, Object value);
  }

  /** See {@link StructBinding#values}. */
  interface Getters {
    @Nullable Object[] get(Object value);
  }

  /** See {@link StructBinding#changes}. */
  interface Comparer {
    long changes(Object value, @Nullable Object[] snapshots);
  }

  /** Makes a generated class's instance. What the record lacks stays as the constructor left it. */
  interface Creator {
    Object create(@Nullable Object[] values, @Nullable Object unknown);
  }

  private static final int COMPARED_IN_A_METHOD = 8;
  private static final Map<Class<?>, String> UNBOXED_COMPARISONS =
      Map.of(int.class, "withInt", long.class, "withLong", double.class, "withDouble");

  private static final Var READER = new Var(StructReader.class);
  private static final Var WRITER = new Var(StructWriter.class);
  private static final Var OUT = new Var(ProtocolWriter.class);
  private static final Var ORIGIN = new Var(StructOrigin.class);
  private static final Var VALUE = new Var(Object.class);
  private static final Var VALUES = new Var(Object[].class);
  private static final Var SNAPSHOTS = new Var(Object[].class);
  private static final Var CHANGES = new Var(long.class);
  private static final Var UNKNOWN = new Var(Object.class);

  private StructCompiler() {}

  static FieldsInOrder reader(StructBinding binding, IdlStruct written) {
    FieldSteps steps = new FieldSteps();
    for (Field field : written.fields.stream().sorted(comparingInt(Field::id)).toList()) {
      StructMember member = binding.member(field.id());
      Expr index = constant(member == null ? StructOrigin.UNKNOWN : member.index());
      Expr isNext =
          READER.call("takeField", ORIGIN, index, constant(field.id()), constant(field.wire()));
      steps.add(
          member == null ? field.name() : member.name(),
          when(isNext, member == null ? skip(field) : read(member, field.type()), Expr.NOTHING));
    }
    List<Var> parameters = List.of(READER, VALUES, ORIGIN);
    return implement(
        FieldsInOrder.class, binding, parameters, Expr.compiledAlone(steps.split(parameters)));
  }

  private static Expr skip(Field field) {
    String method =
        field.type() instanceof BaseType type ? BaseTypeCodec.of(type).protocolMethod() : null;
    Expr skip =
        field.wire() == TType.STRING
            ? READER.call("blob")
            : method != null ? READER.call(method) : READER.call("skip", constant(field.wire()));
    return sequence(READER.call("metUnknownField", ORIGIN), skip).as(void.class);
  }

  private static Expr read(StructMember member, IdlType written) {
    String method = protocolMethod(member, written);
    if (method != null) {
      return own("set", VALUES, constant(member.index()), READER.call(method));
    }
    Expr value = codecOf(member).call("read", READER, constant(written, IdlType.class));
    return READER.call("store", VALUES, ORIGIN, constant(member, StructMember.class), value);
  }

  static FreshWriter writer(CompiledStructBinding binding, IdlStruct target) {
    List<Accessor> accessors = binding.accessors;
    FieldSteps steps = new FieldSteps();
    for (StructMember member : binding.inIdOrder) {
      Field field = requireNonNull(target.field(member.id()));
      Accessor accessor = accessors.get(member.index());
      steps.add(member.name(), ifSet(accessor, part -> write(member, field, part), Expr.NOTHING));
    }
    List<Var> parameters = List.of(WRITER, OUT, VALUE);
    Expr body = sequence(steps.split(parameters), OUT.call("stop"), constant(true));
    for (Field field : target.required) {
      Accessor accessor = accessors.get(requireNonNull(binding.member(field.id())).index());
      body = when(ifSet(accessor, part -> constant(true), constant(false)), body, constant(false));
    }
    return implement(FreshWriter.class, binding, parameters, Expr.compiledAlone(body));
  }

  private static Expr write(StructMember member, Field field, Expr part) {
    String method = protocolMethod(member, field.type());
    return sequence(
        OUT.call("nextField", constant(field.wire()), constant(field.id())),
        method != null
            ? OUT.call(method, part)
            : codecOf(member).call("write", WRITER, constant(field.type(), IdlType.class), part));
  }

  static Getters getters(CompiledStructBinding binding) {
    FieldSteps steps = new FieldSteps();
    for (StructMember member : binding.members) {
      Expr index = constant(member.index());
      Accessor accessor = binding.accessors.get(member.index());
      steps.add("", get(accessor, part -> own("set", VALUES, index, part), Expr.NOTHING));
    }
    Expr array = VALUES.set(own("array", constant(binding.members.size())));
    Expr body = sequence(array, steps.split(List.of(VALUE, VALUES)), VALUES);
    return implement(Getters.class, binding, List.of(VALUE), body);
  }

  static Comparer comparer(CompiledStructBinding binding) {
    List<Expr> body = new ArrayList<>(List.of(CHANGES.set(constant(0))));
    for (int from = 0; from < binding.members.size(); from += COMPARED_IN_A_METHOD) {
      List<Expr> steps = new ArrayList<>();
      for (StructMember member :
          binding.members.subList(
              from, Math.min(from + COMPARED_IN_A_METHOD, binding.members.size()))) {
        Accessor accessor = binding.accessors.get(member.index());
        steps.add(
            CHANGES.set(get(accessor, part -> compare(member, part), compare(member, Expr.NULL))));
      }
      steps.add(CHANGES);
      body.add(CHANGES.set(Expr.outlined(List.of(VALUE, SNAPSHOTS, CHANGES), sequence(steps))));
    }
    body.add(CHANGES);
    return implement(Comparer.class, binding, List.of(VALUE, SNAPSHOTS), sequence(body));
  }

  private static Expr compare(StructMember member, Expr now) {
    Expr index = constant(member.index());
    String unboxed = UNBOXED_COMPARISONS.get(now.type);
    Expr kind = constant(member.snapshot(), MemberSnapshot.class);
    return unboxed != null
        ? Expr.call(StructPatcher.class, unboxed, CHANGES, SNAPSHOTS, index, now)
        : Expr.call(StructPatcher.class, "with", CHANGES, SNAPSHOTS, index, kind, now);
  }

  static Creator creator(
      StructBinding binding,
      MethodHandle constructor,
      List<MethodHandle> setters,
      @Nullable Place place) {
    FieldSteps steps = new FieldSteps();
    Var part = new Var(Object.class);
    for (StructMember member : binding.members) {
      MethodHandle setter = setters.get(member.index());
      Expr set = invoke(setter, List.of(VALUE, part)).as(void.class);
      if (member.codec() instanceof ThriftEnumCodec) {
        // An enum value that the class lacks unsets a struct's field, and leaves a union empty.
        Expr unset =
            binding.struct.isUnion ? Expr.NOTHING : invoke(setter, List.of(VALUE, Expr.NULL));
        set = when(own("isSymbol", part), set, unset);
      }
      Expr get = part.set(own("element", VALUES, constant(member.index())));
      steps.add(member.name(), sequence(get, when(part, set, Expr.NOTHING)));
    }
    return implement(
        Creator.class,
        binding,
        List.of(VALUES, UNKNOWN),
        sequence(
            VALUE.set(invoke(constructor, List.of())),
            steps.split(List.of(VALUE, VALUES)),
            // Last, since an enum's setter takes its unknown value out of the place.
            place == null ? Expr.NOTHING : invoke(place.setter(), List.of(VALUE, UNKNOWN)),
            VALUE));
  }

  /** Gives what the getter returns to {@code then}, unless the member says that it is unset. */
  private static Expr get(Accessor accessor, Function<Expr, Expr> then, Expr unset) {
    Var part = new Var(accessor.getter().type().returnType());
    Expr set = sequence(part.set(invoke(accessor.getter(), List.of(VALUE))), then.apply(part));
    MethodHandle isSet = accessor.isSet();
    return isSet == null ? set : when(invoke(isSet, List.of(VALUE)), set, unset);
  }

  /** The same, and null is unset too. */
  private static Expr ifSet(Accessor accessor, Function<Expr, Expr> then, Expr unset) {
    return get(
        accessor,
        part -> part.type.isPrimitive() ? then.apply(part) : when(part, then.apply(part), unset),
        unset);
  }

  private static @Nullable String protocolMethod(StructMember member, IdlType type) {
    return member.codec() instanceof BaseTypeCodec scalar && scalar.type() == type
        ? scalar.protocolMethod()
        : null;
  }

  private static Expr codecOf(StructMember member) {
    return constant(member.codec(), ThriftCodec.class);
  }

  private static <T> T implement(
      Class<T> type, StructBinding binding, List<Var> parameters, Expr body) {
    return Emitter.implement(
        MethodHandles.lookup(), type, binding.type.getName(), parameters, body);
  }

  /** Calls one of the methods below. */
  private static Expr own(String method, Expr... arguments) {
    return Expr.call(StructCompiler.class, method, arguments);
  }

  static Object[] array(int length) {
    return new Object[length];
  }

  static @Nullable Object element(@Nullable Object[] values, int index) {
    return values[index];
  }

  static void set(@Nullable Object[] values, int index, @Nullable Object value) {
    values[index] = value;
  }

  static boolean isSymbol(Object value) {
    return value != StructBinding.NO_SYMBOL;
  }
}
