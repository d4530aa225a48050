package dev.carryover.avro.read;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.jspecify.annotations.Nullable;

/**
 * Lets a generic record keep an unknown symbol through Avro's {@code deepCopy}, which keeps nothing
 * of an enum but the string of its name. Each unknown symbol reads as a string of its own that
 * spells the default, and is recognised by that string's identity.
 */
public final class StandInSymbols {
  private static final Cache<String, String> REAL_SYMBOLS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private StandInSymbols() {}

  @SuppressWarnings("StringCopy") // The identity is the point.
  static Object create(Schema own, String fallback, String symbol) {
    String name = new String(fallback);
    REAL_SYMBOLS.put(name, symbol);
    return new GenericData.EnumSymbol(own, name);
  }

  static boolean isStandIn(@Nullable Object value) {
    return value instanceof GenericEnumSymbol<?>
        && REAL_SYMBOLS.getIfPresent(value.toString()) != null;
  }

  /** The symbol that this very string stands for, or null. */
  public static @Nullable String realSymbol(String name) {
    return REAL_SYMBOLS.getIfPresent(name);
  }
}
