package dev.carryover.avro.read;

import static java.util.Objects.requireNonNull;

import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.bind.Places;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Mode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Stores and restores a span. The body is the record under its writer's schema, with a blank for
 * each known or removed field. The layout is {@code top} or {@code nested}, the record's type, and
 * the known fields that are no blanks because they hold unknown symbols.
 */
public final class StoredSpans {
  private static final String TOP = "top";

  private StoredSpans() {}

  static Extract extract(AvroSpan span) {
    AvroLayout layout = span.layout;
    Set<String> hidden = span.carried().hidden;
    List<String> notes = new ArrayList<>(List.of(span.top ? TOP : "nested", nameOf(layout.wire)));
    Map<Schema.Field, List<String>> symbols = new HashMap<>();
    int count = ValueRestorer.unknownSymbols(span, symbols::put).size();
    Object kept =
        span.source.hasBytes()
            ? Blanks.less(span.exact(), hidden, Blanks::blank)
            : Blanks.blank(layout.wire, null);
    if (!layout.isFallback()) {
      IndexedRecord written = (IndexedRecord) requireNonNull(kept);
      IndexedRecord record = new GenericData.Record(layout.wire);
      for (Schema.Field field : layout.fields()) {
        Object value = written.get(field.pos());
        List<String> unknown = symbols.getOrDefault(field, List.of());
        if (!unknown.isEmpty()) {
          notes.add(field.name());
          value = onlySymbols(field, value, unknown);
        } else if (layout.readers[field.pos()] != null) {
          value = Blanks.blank(field, value);
        }
        record.put(field.pos(), value);
      }
      kept = record;
    }
    return new Extract(
        span.source.decoder.writer,
        notes,
        bytesOf(layout.wire, kept),
        span.names(),
        span.carried().removedPaths,
        count,
        hidden.stream().noneMatch(path -> path.contains(".")));
  }

  public static Extract.Restorer restorer(AvroSchema writer, List<String> notes, AvroRecord shape) {
    boolean isTop = notes.get(0).equals(TOP);
    String name = notes.get(1);
    Schema wire =
        (isTop ? SchemaTypes.branches(writer.schema) : SchemaTypes.within(writer.schema))
            .stream().filter(type -> nameOf(type).equals(name)).findFirst().orElseThrow();
    AvroDecoder decoder = new AvroDecoder(writer, wire, shape, Mode.CARRY, Places::isDeclaredIn);
    AvroLayout layout = decoder.layouts.of(wire, shape);
    List<String> withSymbols = notes.subList(2, notes.size());
    Set<String> blanks = new HashSet<>();
    shape.members().forEach(member -> blanks.add(member.name()));
    withSymbols.stream()
        .flatMap(field -> Stream.ofNullable(layout.readers[wire.getField(field).pos()]))
        .forEach(member -> blanks.remove(member.name()));
    layout.blanks = blanks;
    return (body, record) -> {
      AvroSpan span = new AvroSpan(new AvroMessage(decoder, body, 0), layout, 0);
      span.finish(record, body.length, withSymbols.isEmpty() ? 0 : AvroInput.REDUCED);
      span.top = isTop;
      span.altered = true;
      Object exact = span.exact();
      return layout.runs.isEmpty() ? span : span.withValues((IndexedRecord) requireNonNull(exact));
    };
  }

  /** A fallback may stand for a type that has no name. */
  private static String nameOf(Schema type) {
    return SchemaTypes.isNamed(type) ? type.getFullName() : type.toString();
  }

  /**
   * A list stays whole, since its order tells which symbol is which. A map needs only some keys.
   */
  private static @Nullable Object onlySymbols(
      Schema.Field field, @Nullable Object value, List<String> unknown) {
    if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> kept = new LinkedHashMap<>(entries);
      kept.values().removeIf(item -> symbolsIn(field, item).stream().noneMatch(unknown::contains));
      return kept;
    }
    symbolsIn(field, value);
    return value;
  }

  /** Refuses a value that holds anything else. */
  private static List<String> symbolsIn(Schema.Field field, @Nullable Object value) {
    if (value instanceof Collection<?> items) {
      return items.stream().flatMap(item -> symbolsIn(field, item).stream()).toList();
    } else if (value != null && !(value instanceof GenericEnumSymbol<?>)) {
      throw Extract.symbolAmongValues(field.name());
    }
    return value == null ? List.of() : List.of(value.toString());
  }

  private static byte[] bytesOf(Schema type, @Nullable Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(type)
          .write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}
