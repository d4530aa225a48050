package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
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
public final class JsonOrigin extends Origin {
  DecodedDocument reading;
  int node;

  /** What the writer's schema says of the node. */
  SchemaOutline outline;

  /** The type that it was read as, if that is a record or bean. */
  @Nullable JsonObjectCodec shape;

  /** What {@code without} removed from a record's unknown properties. */
  HiddenKeys hidden = HiddenKeys.NOTHING;

  /** The paths given to {@code without}, which a tree loses when it is written. */
  List<String> paths = List.of();

  JsonOrigin(
      DecodedDocument reading, int node, SchemaOutline outline, @Nullable JsonObjectCodec shape) {
    this.reading = reading;
    this.node = node;
    this.outline = outline;
    this.shape = shape;
  }

  /** For a whole body. */
  JsonOrigin(DecodedDocument reading, @Nullable JsonObjectCodec shape) {
    this(reading, IndexedDocument.ROOT, reading.writer().outline(), shape);
  }

  /** One that holds no bytes. Its schema is {@link JsonSchema#ANY} if the value has none. */
  static JsonOrigin empty(JsonSchema schema, @Nullable Object value) {
    DecodedDocument reading =
        new DecodedDocument(IndexedDocument.of("null"), schema, Mode.DROP, Set.of());
    if (value != null) {
      reading.know(IndexedDocument.ROOT, value);
    }
    return new JsonOrigin(reading, null);
  }

  /** That of a {@code JsonNode}, which is empty unless the tree was read. */
  public static JsonOrigin ofTree(Object tree) {
    return tree instanceof ObjectNodeWithOrigin object
        ? object.source
        : empty(JsonSchema.ANY, tree);
  }

  /** The schema that the node was written with, if it was a whole body. */
  @Nullable JsonSchema schema() {
    return node == IndexedDocument.ROOT && reading.writer() != JsonSchema.ANY
        ? reading.writer()
        : null;
  }

  @Override
  public @Nullable Object value() {
    return reading.value(node);
  }

  @Override
  public Format format() {
    return reading.writer().format();
  }

  @Override
  public JsonOrigin hiding(String path) {
    JsonOrigin next = new JsonOrigin(reading, node, outline, shape);
    next.paths = Stream.concat(paths.stream(), Stream.of(path)).toList();
    if (shape != null) {
      next.hidden = hidden.and(reading.document(), node, outline, path, this::isUnknown);
    }
    return next;
  }

  @Override
  public @Nullable String readAs(String step) {
    int key =
        shape == null ? IndexedDocument.NONE : HiddenKeys.keyNamed(step, reading.document(), node);
    return key != IndexedDocument.NONE && reading.value(key) instanceof PropertyName name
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
    IndexedDocument document = reading.document();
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

  private static Object number(IndexedDocument document, int value) {
    try {
      return ExactNumbers.decimal(document.number(value)).stripTrailingZeros();
    } catch (Fault noDecimal) {
      return ByteBuffer.wrap(
          document.bytes, document.from(value), document.to(value) - document.from(value));
    }
  }
}
