package dev.carryover.spi;

import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.Places;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads the bodies written with one schema. Shared between threads. */
public interface Decoder {
  /**
   * Reads from {@code start} to the end of the array. In a mode that keeps unknown fields, the
   * array is the decoder's to keep.
   *
   * @return the value or, under {@link Mode#WRAP}, its {@link Origin}
   * @throws Fault if the bytes are bad or the reader cannot hold them
   */
  @Nullable Object read(byte[] bytes, int start);

  /** The same for an array that the caller may use again, in a mode that keeps unknown fields. */
  default @Nullable Object readBorrowed(byte[] bytes, int start) {
    return read(Arrays.copyOf(bytes, bytes.length), start);
  }

  /**
   * Reads a body whose frame is a record header, in which the schema's name ends at {@code end}.
   */
  default @Nullable Object read(byte[] header, int end, byte[] body) {
    return read(body, 0);
  }

  /** Whether values hold on to the array in a mode that keeps unknown fields. */
  default boolean keepsBytes() {
    return true;
  }

  /** How many of the writer's fields the reader lacks, at any depth. */
  int unknownFields();

  /** How many of those are in records that keep none, in a mode that keeps the others. */
  int droppedFields();

  /**
   * What to read into.
   *
   * @param type the class, or null for {@code candidates} and then the format's generic type
   * @param types what {@code type} and the candidates mean
   * @param candidates the classes that the configuration allows for a type's full name
   * @param specific under {@code specific.avro.reader}, the generated class of a type's full name
   * @param schema the reader schema for generic values, or null for the writer's
   * @param logicalTypes whether generic values hold Java types such as {@code Instant}
   * @param derived loads a generated class by the name that a schema gives, if that is allowed
   * @param drops whether the owner of a record class chose to lose its unknown fields
   * @param validates whether to check bodies against rules of the schema that reading does not need
   */
  record Options(
      Mode mode,
      @Nullable Class<?> type,
      JavaTypes types,
      Function<String, List<Class<?>>> candidates,
      @Nullable Function<String, Optional<Class<?>>> specific,
      @Nullable ParsedSchema schema,
      boolean logicalTypes,
      @Nullable Function<String, Class<?>> derived,
      Predicate<Class<?>> drops,
      boolean validates) {
    /** For the format's generic values, with the writer's schema or the given one. */
    public static Options generic(Mode mode, @Nullable ParsedSchema schema, boolean logicalTypes) {
      return new Options(
          mode,
          null,
          JavaTypes.PLAIN,
          name -> List.of(),
          null,
          schema,
          logicalTypes,
          null,
          type -> false,
          false);
    }

    /** Whether reading gives a record of this class an origin. If not, its place gets none. */
    public boolean fillsPlaceOf(Class<?> record) {
      return mode.keepsUnknown() && Places.isDeclaredIn(record) && !drops.test(record);
    }
  }
}
