package dev.carryover.cli.records;

import dev.carryover.cli.format.CarriedFields;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads as a service with this schema would. Generic values are more forgiving than a service's
 * classes, so it also refuses another format, another type, and a value that the schema forbids.
 */
public final class ReaderSchema {
  /** The fields that one record has and the reader lacks, as dotted paths. */
  record Carrying(Set<String> fields) {}

  /** Reads one payload, with as many decoders as it likes. */
  private interface Steps {
    @Nullable Object read(Function<Decoder, @Nullable Object> payload, byte first);
  }

  public final LoadedSchema schema;
  public final ParsedSchema parsed;
  private final FormatTool tool;
  private final Map<String, Consumer<Object>> validators = new ConcurrentHashMap<>();

  public ReaderSchema(LoadedSchema schema) {
    this.schema = schema;
    this.parsed = schema.parsed();
    this.tool = FormatTool.of(schema);
  }

  /** Gives values with only the reader's fields. */
  Decoder dropping(LoadedSchema writer) {
    Decoder decoder = WriterSchemas.decoder(readable(writer), parsed, Mode.DROP);
    return decoder(
        (payload, first) -> {
          Object value = payload.apply(decoder);
          validate(value, first);
          return value;
        });
  }

  /** Gives a {@link Carrying} for each payload. */
  public Decoder carrying(LoadedSchema writer) {
    CarriedFields carried = tool.carriedFields(readable(writer), parsed);
    return decoder(
        (payload, first) -> new Carrying(carried.in(payload, value -> validate(value, first))));
  }

  private ParsedSchema readable(LoadedSchema writer) {
    if (!writer.type().equals(schema.type())) {
      throw new Fault(
          "its schema is of type %s, and the reader's %s".formatted(writer.type(), schema.type()));
    }
    ParsedSchema written = writer.parsed();
    tool.requireSameType(written, parsed);
    return written;
  }

  private void validate(@Nullable Object value, byte first) {
    if (value != null) {
      validators
          .computeIfAbsent(tool.encodingOf(first), encoding -> tool.validator(parsed, encoding))
          .accept(value);
    }
  }

  private static Decoder decoder(Steps steps) {
    return new Decoder() {
      @Override
      public @Nullable Object read(byte[] bytes, int start) {
        return steps.read(each -> each.read(bytes, start), start < bytes.length ? bytes[start] : 0);
      }

      @Override
      public @Nullable Object read(byte[] header, int end, byte[] body) {
        return steps.read(each -> each.read(header, end, body), body.length > 0 ? body[0] : 0);
      }

      @Override
      public int unknownFields() {
        throw new UnsupportedOperationException("only a deserializer's metrics ask");
      }

      @Override
      public int droppedFields() {
        return unknownFields();
      }
    };
  }
}
