package dev.carryover.thrift.idl;

import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a constant the meaning that it has for a type. */
final class IdlConstants {
  /**
   * A name that may be an enum's value. Thrift's compiler looks only its last part up, in the enum
   * that is wanted, so {@code shop.State.PAID} and {@code Other.PAID} both mean {@code State.PAID}.
   *
   * @param number what it means where no enum that has it is wanted
   */
  record Symbol(String name, @Nullable Long number) {
    @Override
    public String toString() {
      return number == null ? name : number.toString();
    }
  }

  private IdlConstants() {}

  /** The value with a number for each symbol. Throws if one has none. */
  static Object resolved(Object value, @Nullable IdlType type, IdlTokens in) {
    if (value instanceof Symbol symbol) {
      Integer own =
          type instanceof Enumeration wanted ? wanted.numbers.get(Names.simple(symbol.name)) : null;
      if (own != null) {
        return own.longValue();
      } else if (symbol.number == null) {
        throw in.error("there is no constant " + symbol.name);
      }
      return symbol.number;
    }
    if (!(value instanceof Literal literal)) {
      return value;
    }
    List<Object> parts = new ArrayList<>();
    boolean isChanged = false;
    for (Object part : literal.parts()) {
      Object resolved = resolved(part, typeOfNext(parts, type), in);
      isChanged |= !(resolved instanceof Literal ? resolved == part : resolved.equals(part));
      parts.add(resolved);
    }
    return isChanged ? literal(literal.text().startsWith("{"), parts) : literal;
  }

  private static @Nullable IdlType typeOfNext(List<Object> before, @Nullable IdlType whole) {
    boolean isKey = before.size() % 2 == 0;
    if (whole instanceof IdlStruct struct) {
      Field field =
          !isKey && before.get(before.size() - 1) instanceof String name
              ? struct.field(name)
              : null;
      return field == null ? null : field.type();
    }
    return isKey && IdlType.keyOf(whole) != null ? IdlType.keyOf(whole) : IdlType.elementOf(whole);
  }

  private static Literal literal(boolean isPaired, List<Object> parts) {
    StringBuilder text = new StringBuilder(isPaired ? "{" : "[");
    for (int i = 0; i < parts.size(); i++) {
      text.append(i == 0 ? "" : isPaired && i % 2 == 1 ? ": " : ", ");
      text.append(IdlPrinter.constant(parts.get(i)));
    }
    return new Literal(text.append(isPaired ? '}' : ']').toString(), parts);
  }
}
