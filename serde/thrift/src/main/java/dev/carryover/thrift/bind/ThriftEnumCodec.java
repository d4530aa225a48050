package dev.carryover.thrift.bind;

import dev.carryover.bind.EnumType;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdTable;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.protocol.IdClashes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TEnum;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A Java enum. Its constants pair by number if they have one, and else by name. */
final class ThriftEnumCodec implements ThriftCodec {
  private final EnumType javaEnum;
  private final Enumeration type;
  private final Map<String, Object> byName = new HashMap<>();
  private final IdTable<Object> byNumber = new IdTable<>();
  private final int[] numbers;
  private final boolean generated;
  private final @Nullable Object fallback;

  ThriftEnumCodec(EnumType javaEnum) {
    this.javaEnum = javaEnum;
    generated = TEnum.class.isAssignableFrom(javaEnum.valueClass());
    type = new Enumeration(javaEnum.simpleName(), !generated && !javaEnum.isTagged());
    numbers =
        javaEnum.symbols().stream()
            .mapToInt(
                symbol -> symbol.constant() instanceof TEnum own ? own.getValue() : symbol.number())
            .toArray();
    for (int i = 0; i < numbers.length; i++) {
      EnumType.Symbol symbol = javaEnum.symbols().get(i);
      if (byNumber.get(numbers[i]) != null) {
        throw new IllegalArgumentException(javaEnum + " has two constants of one number");
      }
      type.add(symbol.name(), numbers[i]);
      byName.put(symbol.name(), symbol.constant());
      byNumber.put(numbers[i], symbol.constant());
    }
    EnumType.Symbol standIn = javaEnum.fallback();
    fallback = standIn == null ? null : standIn.constant();
  }

  private @Nullable Object constantFor(IdlType written, int number) {
    return type.pairsByName && written instanceof Enumeration theirs
        ? byName.get(theirs.names.get(number))
        : byNumber.get(number);
  }

  /** Whether a value that it lacks reads as nothing, as with libthrift, and not as a default. */
  boolean leavesOutUnknown() {
    return generated && fallback == null;
  }

  boolean isDefault(Object constant) {
    return constant == fallback;
  }

  private boolean suits(IdlType other) {
    return other instanceof Enumeration || (other == BaseType.I32 && !type.pairsByName);
  }

  @Override
  public IdlType type() {
    return type;
  }

  @Override
  public @Nullable Object read(StructReader reader, IdlType written) {
    if (!suits(written)) {
      throw cannotRead(written);
    }
    int number = (int) reader.integer(TType.I32);
    Object constant = constantFor(written, number);
    if (constant != null) {
      noteIfUndeclared(reader, written, number);
      return constant;
    }
    if (fallback == null && !generated) {
      throw new Fault(
          "the enum %s lacks the writer's value. Name a stand-in with @Default on the enum"
              .formatted(type.label()));
    }
    reader.metUnknownSymbol();
    return fallback;
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (!suits(target)) {
      throw cannotWrite(target);
    }
    Integer number = numbers[((Enum<?>) value).ordinal()];
    if (target != type && target instanceof Enumeration theirs) {
      String name = content(value);
      number = type.pairsByName ? theirs.numbers.get(name) : number;
      if (number == null) {
        throw new DoesNotFitSchemaException(
            "the schema's enum %s has no place for the value, which @Tag can number"
                .formatted(theirs.label()));
      }
      requirePlace(writer, name, number, theirs);
    }
    writer.out.integer(TType.I32, number);
  }

  static void noteIfUndeclared(StructReader reader, IdlType written, int number) {
    if (written instanceof Enumeration theirs && !theirs.names.containsKey(number)) {
      reader.metDisallowed(List.of(theirs.label(), number));
    }
  }

  static void requirePlace(StructWriter writer, String name, int number, Enumeration target) {
    if (!target.names.containsKey(number) && !writer.wasRead(List.of(target.label(), number))) {
      throw IdClashes.noPlaceIn(target);
    } else if (writer.isGiven && target.givesAnotherNumber(name, number)) {
      throw IdClashes.otherMeaningIn(target);
    }
  }

  @Override
  public Object constant(Object value) {
    return (long) numbers[((Enum<?>) value).ordinal()];
  }

  @Override
  public String content(Object value) {
    return javaEnum.symbolOf(value).name();
  }
}
