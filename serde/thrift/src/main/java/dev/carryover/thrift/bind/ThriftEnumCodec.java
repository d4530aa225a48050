package dev.carryover.thrift.bind;

import dev.carryover.Tag;
import dev.carryover.spi.Binding;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdTable;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.protocol.IdClashes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.thrift.TEnum;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A Java enum. Its constants pair by number if they have one, and else by name. */
final class ThriftEnumCodec implements ThriftCodec {
  private final Enumeration type;
  private final Map<String, Object> byName = new HashMap<>();
  private final IdTable<Object> byNumber = new IdTable<>();
  private final int[] numbers;
  private final boolean generated;
  private final @Nullable Object fallback;

  ThriftEnumCodec(Class<?> javaEnum) {
    Object[] constants = javaEnum.getEnumConstants();
    List<@Nullable Integer> given = new ArrayList<>();
    Arrays.stream(constants).forEach(constant -> given.add(numberOf((Enum<?>) constant)));
    if (given.contains(null) && given.stream().anyMatch(Objects::nonNull)) {
      throw new IllegalArgumentException(
          javaEnum.getName() + " needs @Tag on all constants or none");
    }
    type = new Enumeration(Names.simple(Binding.schemaName(javaEnum)), given.contains(null));
    numbers = new int[constants.length];
    for (int i = 0; i < constants.length; i++) {
      numbers[i] = Objects.requireNonNullElse(given.get(i), i);
      if (byNumber.get(numbers[i]) != null) {
        throw new IllegalArgumentException(javaEnum.getName() + " has two constants of one number");
      }
      String name = ((Enum<?>) constants[i]).name();
      type.add(name, numbers[i]);
      byName.put(name, constants[i]);
      byNumber.put(numbers[i], constants[i]);
    }
    generated = TEnum.class.isAssignableFrom(javaEnum);
    String byDefault = Binding.defaultText(javaEnum);
    fallback = byDefault == null ? null : named(byDefault);
  }

  private static @Nullable Integer numberOf(Enum<?> constant) {
    if (constant instanceof TEnum generated) {
      return generated.getValue();
    }
    try {
      Tag tag = constant.getDeclaringClass().getField(constant.name()).getAnnotation(Tag.class);
      return tag == null ? null : tag.value();
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object named(String name) {
    Object constant = byName.get(name);
    if (constant == null) {
      throw new IllegalArgumentException(type.label() + " has no constant " + name);
    }
    return constant;
  }

  private @Nullable Object constant(IdlType written, int number) {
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
    int number = (int) reader.in.integer(TType.I32);
    Object constant = constant(written, number);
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
    Enum<?> constant = (Enum<?>) value;
    Integer number = numbers[constant.ordinal()];
    if (target != type && target instanceof Enumeration theirs) {
      number = type.pairsByName ? theirs.numbers.get(constant.name()) : number;
      if (number == null) {
        throw new DoesNotFitSchemaException(
            "the schema's enum %s has no place for the value, which @Tag can number"
                .formatted(theirs.label()));
      }
      requirePlace(writer, constant.name(), number, theirs);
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
  public Object content(Object value) {
    return ((Enum<?>) value).name();
  }
}
