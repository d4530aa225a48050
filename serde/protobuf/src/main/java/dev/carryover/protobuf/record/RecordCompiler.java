package dev.carryover.protobuf.record;

import static dev.carryover.codegen.Expr.NOTHING;
import static dev.carryover.codegen.Expr.NULL;
import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;
import static dev.carryover.codegen.Expr.when;

import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.protobuf.wire.WireInput;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Unrolls the three loops over a record's members: to read, to write and to compare. The generated
 * code only orders calls to getters, {@link FieldBinding}s and {@link FieldCodec}s. Those are
 * constants there, so the JIT can inline them.
 */
final class RecordCompiler {
  // These call the application's code, which may throw anything.
  interface Reader {
    /** Fills the origin from the message to which the input is limited, and returns the record. */
    Object read(WireInput in, RecordOrigin origin) throws Throwable;
  }

  interface Writer {
    /** Writes every member of a record that has no origin. */
    void write(ProtoRecordWriter writer, Object record) throws Throwable;
  }

  interface Comparer {
    /** The first of the members whose bytes cannot be copied, or null if all can. */
    @Nullable ChangedMember compare(Object record, @Nullable Object[] seen) throws Throwable;
  }

  private static final int COMPARED_PER_METHOD = 8;
  private static final MethodHandle NEW_CELLS = MethodHandles.arrayConstructor(Object[].class);
  private static final MethodHandle GET = MethodHandles.arrayElementGetter(Object[].class);
  private static final MethodHandle SET = MethodHandles.arrayElementSetter(Object[].class);

  private static final Var IN = new Var(WireInput.class);
  private static final Var ORIGIN = new Var(RecordOrigin.class);
  private static final Var WRITER = new Var(ProtoRecordWriter.class);
  private static final Var RECORD = new Var(Object.class);
  private static final Var SEEN = new Var(Object[].class);
  private static final Var VALUES = new Var(Object[].class);
  private static final Var CHANGED = new Var(ChangedMember.class);

  private RecordCompiler() {}

  static Reader reader(MessageBinding binding) {
    MessageMapping mapping = binding.mapping;
    Expr self = constant(binding, MessageBinding.class);
    FieldSteps exposing = new FieldSteps();
    for (FieldBinding member : binding.members) {
      exposing.add(member.codec.field.getName(), set(VALUES, member.cell, expose(member)));
    }
    Expr arguments =
        mapping.choices.isEmpty() ? VALUES : self.call("withChoices", IN, ORIGIN, VALUES);
    return implement(
        Reader.class,
        binding,
        List.of(IN, ORIGIN),
        sequence(
            SEEN.set(ORIGIN.call("seen")),
            scan(binding),
            VALUES.set(Expr.invoke(NEW_CELLS, List.of(constant(mapping.cells)))),
            exposing.split(List.of(IN, SEEN, VALUES)),
            set(VALUES, mapping.unknownCell, self.call("placeOf", IN, ORIGIN)),
            Expr.invoke(mapping.type.spreadConstructor(), List.of(arguments))));
  }

  /** Expects the members in the order of their numbers, and leaves all else to the binding. */
  private static Expr scan(MessageBinding binding) {
    Expr self = constant(binding, MessageBinding.class);
    FieldSteps steps = new FieldSteps();
    int last = 0;
    for (FieldBinding member : binding.members) {
      if (member.isExpected()) {
        Expr number = constant(member.number);
        Expr others = self.call("readBetween", IN, ORIGIN, constant(last), number);
        steps.add("", when(IN.call("isBefore", number), others, NOTHING));
        Expr tag = constant(member.usualTag());
        Expr read =
            set(SEEN, member.cell, codec(member).call("read", IN, tag, get(SEEN, member.cell)));
        steps.add(
            member.declared ? member.codec.field.getName() : Integer.toString(member.number),
            member.codec.field.isRepeated()
                ? Expr.loop(IN.call("takes", tag), read)
                : when(IN.call("takes", tag), read, NOTHING));
        last = member.number;
      }
    }
    return sequence(
        steps.split(List.of(IN, ORIGIN, SEEN)), self.call("readRest", IN, ORIGIN, constant(last)));
  }

  private static Expr expose(FieldBinding member) {
    Expr seen = get(SEEN, member.cell);
    Expr present =
        member.plain
            ? seen
            : sequence(
                set(SEEN, member.cell, codec(member).call("finish", IN, seen)),
                codec(member).call("expose", seen));
    return when(seen, present, binding(member).call("absentValue"));
  }

  static Writer writer(MessageBinding to) {
    FieldSteps steps = new FieldSteps();
    for (FieldBinding member : to.members) {
      steps.add(member.slot.name(), write(member, to));
    }
    return implement(
        Writer.class, to, List.of(WRITER, RECORD), steps.split(List.of(WRITER, RECORD)));
  }

  private static Expr write(FieldBinding member, MessageBinding to) {
    if (isUnboxed(member) && member.declared && member.oneof == null) {
      Var bits = new Var(long.class);
      Expr write = codec(member).call("writeBits", WRITER, bits);
      return sequence(
          bits.set(bitsOf(valueOf(member))),
          member.writesZero ? write : when(Expr.call(Long.class, "signum", bits), write, NOTHING));
    }
    Var value = new Var(Object.class);
    Expr owner = constant(to, MessageBinding.class);
    return sequence(
        value.set(valueOf(member)),
        when(
            binding(member).call("isWritten", WRITER, owner, RECORD, value, NULL),
            codec(member).call("write", WRITER, value, NULL),
            NOTHING));
  }

  static Comparer comparer(BindingChange change, MessageBinding to) {
    // From the last member back, so that the chain ends up in the order of the numbers.
    List<Expr> parts = new ArrayList<>(List.of(CHANGED.set(NULL)));
    for (int end = to.members.length; end > 0; end -= COMPARED_PER_METHOD) {
      List<Expr> steps = new ArrayList<>();
      for (int i = end - 1; i >= Math.max(0, end - COMPARED_PER_METHOD); i--) {
        steps.add(compare(to.members[i], change));
      }
      steps.add(CHANGED);
      parts.add(CHANGED.set(Expr.outlined(List.of(RECORD, SEEN, CHANGED), sequence(steps))));
    }
    parts.add(CHANGED);
    return implement(Comparer.class, to, List.of(RECORD, SEEN), sequence(parts));
  }

  private static Expr compare(FieldBinding member, BindingChange change) {
    Var value = new Var(member.slot.getter().type().returnType());
    Expr changed =
        CHANGED.set(Expr.call(ChangedMember.class, "before", CHANGED, binding(member), value));
    FieldBinding was = change.copiedFrom(member);
    if (was == null) {
      return sequence(value.set(valueOf(member)), changed);
    }
    Expr seen = get(SEEN, was.cell);
    Expr compared;
    if (isUnboxed(was)) {
      Expr before = when(seen, seen, binding(was).call("absentValue")).as(value.type);
      Expr differs = Expr.call(Long.class, "compare", bitsOf(value), bitsOf(before));
      compared = when(differs, changed, NOTHING);
    } else {
      compared = when(binding(was).call("isSame", value, seen), NOTHING, changed);
    }
    return sequence(
        value.set(valueOf(member)),
        change.keepsAbsenceOf(was) ? compared : when(seen, compared, changed));
  }

  private static boolean isUnboxed(FieldBinding member) {
    return member.slot.isPrimitive() && member.codec instanceof NumberFieldCodec;
  }

  /** A primitive as {@link NumberFieldCodec#writeBits} takes it. */
  private static Expr bitsOf(Expr number) {
    if (number.type == double.class) {
      return Expr.call(Double.class, "doubleToRawLongBits", number);
    }
    return number.type == float.class
        ? Expr.call(Float.class, "floatToRawIntBits", number)
        : number;
  }

  private static Expr valueOf(FieldBinding member) {
    return Expr.invoke(member.slot.getter(), List.of(RECORD));
  }

  private static Expr binding(FieldBinding member) {
    return constant(member, FieldBinding.class);
  }

  private static Expr codec(FieldBinding member) {
    return member.codec instanceof NumberFieldCodec numbers
        ? constant(numbers, NumberFieldCodec.class)
        : constant(member.codec, FieldCodec.class);
  }

  private static Expr get(Var cells, int cell) {
    return Expr.invoke(GET, List.of(cells, constant(cell)));
  }

  private static Expr set(Var cells, int cell, Expr value) {
    return Expr.invoke(SET, List.of(cells, constant(cell), value));
  }

  private static <T> T implement(
      Class<T> type, MessageBinding binding, List<Var> parameters, Expr body) {
    return Emitter.implement(
        MethodHandles.lookup(), type, binding.wire.getFullName(), parameters, body);
  }
}
