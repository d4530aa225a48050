package dev.carryover.spi;

import java.util.List;
import java.util.function.Function;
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

  /** How many of the writer's fields the reader lacks, at any depth. */
  int unknownFields();

  /**
   * What to read into.
   *
   * @param type the class, or null for {@code candidates} and then the format's generic type
   * @param candidates the classes that the configuration allows for a type's full name
   * @param schema the reader schema for generic values, or null for the writer's
   * @param logicalTypes whether generic values hold Java types such as {@code Instant}
   */
  record Options(
      Mode mode,
      @Nullable Class<?> type,
      Function<String, List<Class<?>>> candidates,
      @Nullable ParsedSchema schema,
      boolean logicalTypes) {}
}
