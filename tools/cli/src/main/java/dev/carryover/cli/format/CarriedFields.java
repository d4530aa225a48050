package dev.carryover.cli.format;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Decoder;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.RecordView;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the fields that a writer's record has and a reader's schema lacks. */
public interface CarriedFields {
  /**
   * The dotted paths of one record's.
   *
   * @param payload reads the record with a decoder
   * @param validator is to be given the value that the reader sees
   */
  Set<String> in(Function<Decoder, @Nullable Object> payload, Consumer<@Nullable Object> validator);

  /**
   * For a format whose records each hold their own unknown fields.
   *
   * @param atTop names those that the top-level value holds
   */
  static CarriedFields inPlaces(
      ParsedSchema writer, ParsedSchema reader, Function<Origin, Collection<String>> atTop) {
    Format format = writer.format();
    Decoder wrapping = format.decoder(writer, Decoder.Options.generic(Mode.WRAP, reader, true));
    return (payload, validator) -> {
      Origin origin = (Origin) requireNonNull(payload.apply(wrapping));
      Set<String> fields = new LinkedHashSet<>(atTop.apply(origin));
      validator.accept(origin.value());
      add(format, origin.value(), "", fields);
      return fields;
    };
  }

  private static void add(
      Format format, @Nullable Object value, String prefix, Set<String> fields) {
    RecordView record = value != null && format.owns(value.getClass()) ? format.view(value) : null;
    if (record != null) {
      requireNonNull(record.place()).names().forEach(name -> fields.add(prefix + name));
      for (int i = 0; i < record.knownCount(); i++) {
        add(format, record.get(i), prefix + record.fields().get(i).name() + ".", fields);
      }
    } else if (value instanceof Map<?, ?> map) {
      add(format, List.of(map.keySet(), map.values()), prefix, fields);
    } else if (value instanceof Collection<?> elements) {
      elements.forEach(element -> add(format, element, prefix, fields));
    }
  }
}
