package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.read.StandInSymbols;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericEnumSymbol;
import org.jspecify.annotations.Nullable;

/** Writes an enum's value as a symbol of the output schema, for generated code. */
@SuppressWarnings("ArrayRecordComponent") // The JIT trusts a record's fields to be constant.
record EnumWriter(
    @Nullable Class<?> type,
    int[] byOrdinal,
    Map<String, Integer> byName,
    Schema own,
    @Nullable String fallback,
    StandIns standIns) {
  @SuppressWarnings("EnumOrdinal") // A Java enum's symbols are in the order of its constants.
  void write(AvroBody out, @Nullable Object value) {
    if (type != null && type.isInstance(value) && value instanceof Enum<?> constant) {
      int index = byOrdinal[constant.ordinal()];
      if (index < 0) {
        throw lacks(own.getEnumSymbols().get(constant.ordinal()));
      }
      out.putSmall(index);
    } else if (value instanceof GenericEnumSymbol<?> || value instanceof CharSequence) {
      String name = value.toString();
      out.putSmall(indexOf(name.equals(fallback) ? realSymbol(out, name) : name));
    } else {
      throw AvroOutput.mismatch(value, "an enum");
    }
  }

  private String realSymbol(AvroBody out, String name) {
    String real =
        name == fallback || standIns == StandIns.IGNORED ? null : StandInSymbols.realSymbol(name);
    if (real == null || byName.containsKey(real)) {
      return real == null ? name : real;
    }
    if (standIns == StandIns.KEPT && !out.mayLeaveOut(own.getName() + "." + real)) {
      throw lacks(real);
    }
    return name;
  }

  private int indexOf(String symbol) {
    Integer index = byName.get(symbol);
    if (index == null) {
      throw lacks(own.hasEnumSymbol(symbol) ? symbol : "that the value holds");
    }
    return index;
  }

  private DoesNotFitSchemaException lacks(String symbol) {
    return new DoesNotFitSchemaException(
        "the schema's enum " + own.getName() + " lacks the symbol " + symbol);
  }

  /** What becomes of a symbol that a generic value holds for an unknown one. */
  enum StandIns {
    IGNORED,
    /** It was moved to a record that carries nothing, so it goes out as it came only if it can. */
    KEPT_IF_POSSIBLE,
    KEPT
  }

  static EnumWriter of(AvroEnum shape, Schema target, StandIns standIns) {
    Map<String, Integer> byName = new HashMap<>();
    target.getEnumSymbols().forEach(symbol -> byName.put(symbol, byName.size()));
    Schema own = shape.schema();
    int[] byOrdinal =
        own.getEnumSymbols().stream().mapToInt(s -> byName.getOrDefault(s, -1)).toArray();
    String fallback =
        own.getEnumDefault() == null
            ? null
            : own.getEnumSymbols().get(own.getEnumOrdinal(own.getEnumDefault()));
    return new EnumWriter(shape.type(), byOrdinal, byName, own, fallback, standIns);
  }
}
