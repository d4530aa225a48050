package dev.carryover.json;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.spi.Format;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The node that one record, or a top-level value of any type, was read from. */
final class Source extends Origin {
  Reading reading;
  int node;

  /** What the writer's schema says of the node. */
  Outline outline;

  /** The type that it was read as, if that is a record or bean. */
  @Nullable ObjectShape shape;

  /** What {@code without} removed from a record's unknown properties. */
  Hiding hidden = Hiding.NOTHING;

  /** The paths given to {@code without}, which a tree loses when it is written. */
  List<String> paths = List.of();

  Source(Reading reading, int node, Outline outline, @Nullable ObjectShape shape) {
    this.reading = reading;
    this.node = node;
    this.outline = outline;
    this.shape = shape;
  }

  /** For a whole body. */
  Source(Reading reading, @Nullable ObjectShape shape) {
    this(reading, Document.ROOT, reading.writer().outline(), shape);
  }

  /** One that holds no bytes. Its schema is {@link JsonSchema#ANY} if the value has none. */
  static Source empty(JsonSchema schema, @Nullable Object value) {
    Reading reading = new Reading(Document.of("null"), schema, Mode.DROP, Set.of());
    if (value != null) {
      reading.know(Document.ROOT, value);
    }
    return new Source(reading, null);
  }

  /** The schema that the node was written with, if it was a whole body. */
  @Nullable JsonSchema schema() {
    return node == Document.ROOT && reading.writer() != JsonSchema.ANY ? reading.writer() : null;
  }

  @Override
  public @Nullable Object value() {
    return reading.value(node);
  }

  @Override
  public Format format() {
    return JsonFormat.INSTANCE;
  }

  @Override
  public Source hiding(String path) {
    Source next = new Source(reading, node, outline, shape);
    next.paths = Stream.concat(paths.stream(), Stream.of(path)).toList();
    if (shape != null) {
      next.hidden = hidden.and(reading.document(), node, outline, path, this::isUnknown);
    }
    return next;
  }

  @Override
  public @Nullable String readAs(String step) {
    int key = shape == null ? Document.NONE : Hiding.keyNamed(step, reading.document(), node);
    return key != Document.NONE && reading.value(key) instanceof PropertyName name
        ? name.slot.member()
        : null;
  }

  boolean isUnknown(int key) {
    return reading.value(key) == null;
  }

  private int[] keys() {
    return shape == null ? new int[0] : reading.document().keys(node);
  }

  @Override
  public boolean isEmpty() {
    return names().isEmpty() && symbols().isEmpty();
  }

  @Override
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>();
    for (int key : keys()) {
      if (isUnknown(key) && !hidden.hides(key)) {
        names.add(reading.document().text(key));
      }
    }
    return Collections.unmodifiableSet(names);
  }

  /** The enum symbols that the reader lacks, by slot, and the title that a fallback stands for. */
  private Map<String, Object> symbols() {
    Map<String, Object> symbols = new HashMap<>();
    if (reading.isSymbol(node)) {
      symbols.put("", plain(node));
    } else if (shape != null && shape.isFallback) {
      symbols.put("", String.valueOf(reading.writer().typeName()));
    }
    for (int key : keys()) {
      if (reading.value(key) instanceof PropertyName name
          && name.slot.shape().hidesSymbols()
          && reading.hasSymbolIn(key + 1)) {
        symbols.put(name.slot.name(), reading.symbolsIn(key + 1).mapToObj(this::plain).toList());
      }
    }
    return symbols;
  }

  @Override
  protected Map<String, ?> content() {
    Map<String, Object> content = new HashMap<>();
    symbols().forEach((slot, symbols) -> content.put(slot + "=", symbols));
    for (int key : keys()) {
      if (isUnknown(key) && !hidden.hides(key)) {
        content.put(reading.document().text(key), plain(key + 1));
      }
    }
    return content;
  }

  /** A value in a form that is equal whatever its syntax and spelling. */
  private Object plain(int value) {
    Document document = reading.document();
    JsonNodeType kind = document.kind(value);
    if (kind == JsonNodeType.OBJECT) {
      Map<String, Object> members = new HashMap<>();
      for (int key : document.keys(value)) {
        if (!hidden.hides(key)) {
          members.put(document.text(key), plain(key + 1));
        }
      }
      return members;
    }
    if (kind == JsonNodeType.ARRAY) {
      List<Object> elements = new ArrayList<>();
      for (int element : document.elements(value)) {
        elements.add(plain(element));
      }
      return elements;
    }
    return switch (kind) {
      case NUMBER -> number(document, value);
      case STRING, BINARY -> document.tree(value).asText();
      default -> document.tree(value);
    };
  }

  private static Object number(Document document, int value) {
    try {
      return Scalar.decimal(document.number(value)).stripTrailingZeros();
    } catch (Fault noDecimal) {
      return ByteBuffer.wrap(
          document.bytes, document.from(value), document.to(value) - document.from(value));
    }
  }
}
