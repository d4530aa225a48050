package dev.carryover.avro;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.avro.Shape.Symbols;
import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes enums, for generated code.
 *
 * <p>A generic record must keep an unknown symbol through Avro's {@code deepCopy}, which keeps
 * nothing of an enum but the string of its name. So there each unknown symbol reads as a string of
 * its own that spells the default, and is recognised by that string's identity.
 */
final class Enums {
  private static final Cache<String, String> REAL_SYMBOLS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private Enums() {}

  @SuppressWarnings("ArrayRecordComponent") // The JIT trusts a record's fields to be constant.
  record Reader(@Nullable Object[] constants, @Nullable String[] unknown, String refusal) {
    Object read(Input in) {
      int index = in.readIndex(constants.length);
      Object constant = constants[index];
      String symbol = unknown[index];
      if (constant == null) {
        throw new Fault("the writer's symbol " + symbol + " is unknown to the reader" + refusal);
      }
      if (symbol != null) {
        in.mark(Input.REDUCED);
      }
      return constant;
    }
  }

  static Reader reader(Schema wire, Symbols shape, Mode mode) {
    Schema own = shape.schema();
    List<String> symbols = wire.getEnumSymbols();
    String fallback = mode == Mode.KEY ? null : own.getEnumDefault();
    @Nullable Object[] constants = new Object[symbols.size()];
    @Nullable String[] unknown = new String[symbols.size()];
    for (int i = 0; i < constants.length; i++) {
      String symbol = symbols.get(i);
      if (own.hasEnumSymbol(symbol)) {
        constants[i] = shape.constants().get(own.getEnumOrdinal(symbol));
        continue;
      }
      unknown[i] = symbol;
      if (fallback != null) {
        constants[i] =
            mode.keepsUnknown() && shape.type() == null
                ? standIn(own, fallback, symbol)
                : shape.constants().get(own.getEnumOrdinal(fallback));
      }
    }
    String refusal =
        mode == Mode.KEY
            ? ", and a key is never read as another"
            : ", whose enum %s has no default. The default must be on the enum itself%s; one on the field does not apply"
                .formatted(own.getName(), shape.kind() == Shape.Kind.DERIVED ? " (@Default)" : "");
    return new Reader(constants, unknown, refusal);
  }

  @SuppressWarnings("StringCopy") // The identity is the point.
  private static Object standIn(Schema own, String fallback, String symbol) {
    String name = new String(fallback);
    REAL_SYMBOLS.put(name, symbol);
    return new GenericData.EnumSymbol(own, name);
  }

  static boolean isStandIn(@Nullable Object value) {
    return value instanceof GenericEnumSymbol<?>
        && REAL_SYMBOLS.getIfPresent(value.toString()) != null;
  }

  /** What becomes of a symbol that a generic value holds for an unknown one. */
  enum StandIns {
    IGNORED,
    /** It was moved to a record that carries nothing, so it goes out as it came only if it can. */
    KEPT_IF_POSSIBLE,
    KEPT
  }

  @SuppressWarnings("ArrayRecordComponent") // The JIT trusts a record's fields to be constant.
  record Writer(
      @Nullable Class<?> type,
      int[] byOrdinal,
      Map<String, Integer> byName,
      Schema own,
      @Nullable String fallback,
      StandIns standIns) {
    @SuppressWarnings("EnumOrdinal") // A Java enum's symbols are in the order of its constants.
    void write(Draft out, @Nullable Object value) {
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
        throw Output.mismatch(value, "an enum");
      }
    }

    private String realSymbol(Draft out, String name) {
      String real =
          name == fallback || standIns == StandIns.IGNORED ? null : REAL_SYMBOLS.getIfPresent(name);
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
  }

  static Writer writer(Symbols shape, Schema target, StandIns standIns) {
    Map<String, Integer> byName = new HashMap<>();
    target.getEnumSymbols().forEach(symbol -> byName.put(symbol, byName.size()));
    Schema own = shape.schema();
    int[] byOrdinal =
        own.getEnumSymbols().stream().mapToInt(s -> byName.getOrDefault(s, -1)).toArray();
    String fallback =
        own.getEnumDefault() == null
            ? null
            : own.getEnumSymbols().get(own.getEnumOrdinal(own.getEnumDefault()));
    return new Writer(shape.type(), byOrdinal, byName, own, fallback, standIns);
  }
}
