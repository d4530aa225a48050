package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Reads the bodies of one schema, in either syntax. */
public final class JsonDecoder implements Decoder {
  private final JsonSchema writer;
  private final Options options;
  private final JsonCodec shape;

  /** The record types whose unknown properties are lost in a mode that keeps the others. */
  private final Set<JsonObjectCodec> dropping = new HashSet<>();

  /** Whether the top-level value's unknown properties or symbol are lost even with a wrapper. */
  private final boolean dropsAtTop;

  public JsonDecoder(JsonSchema writer, Options options) {
    this.writer = writer;
    this.options = options;
    this.shape = choose();
    Class<?> top = shape instanceof JsonObjectCodec object ? object.type : options.type();
    this.dropsAtTop = top != null && !(shape instanceof JsonTreeCodec) && options.drops().test(top);
    findDropping(shape, new HashSet<>());
  }

  private void findDropping(JsonCodec within, Set<JsonObjectCodec> seen) {
    JsonObjectCodec object = JsonCodecs.recordIn(within);
    if (object != null && seen.add(object)) {
      if (!options.fillsPlaceOf(object.type)) {
        dropping.add(object);
      }
      object.slots().forEach(slot -> findDropping(slot.shape(), seen));
    }
  }

  private JsonCodec choose() {
    Class<?> type = options.type();
    String title = writer.typeName();
    if (type == null) {
      List<Class<?>> listed = title == null ? List.of() : options.candidates().apply(title);
      return objects(listed)
          .filter(object -> object.isDescribedBy(writer))
          .<JsonCodec>map(found -> found)
          .findFirst()
          .orElse(JsonCodecs.of(JsonNode.class));
    }
    if (!type.isSealed() || !type.isInterface()) {
      JsonCodec only = JsonCodecs.of(type);
      if (only instanceof JsonObjectCodec object && !object.isDescribedBy(writer)) {
        throw new Fault(
            "the schema's title is \"%s\", and the type to read into is %s. If they are the same, say so with @SchemaName or @Alias"
                .formatted(title, object.simpleName()));
      }
      return only;
    }
    return objects(List.of(type))
        .filter(object -> title != null && !object.isFallback && object.isDescribedBy(writer))
        .findFirst()
        .or(() -> objects(List.of(type)).filter(object -> object.isFallback).findFirst())
        .orElseThrow(
            () ->
                new Fault(
                    title == null
                        ? "the schema has no title by which to choose a type of "
                            + type.getSimpleName()
                        : "%s has no type for the schema's title \"%s\""
                            .formatted(type.getSimpleName(), title)));
  }

  private static Stream<JsonObjectCodec> objects(List<Class<?>> types) {
    return types.stream()
        .flatMap(type -> Binding.alternatives(type).stream())
        .filter(type -> type.isRecord() || Beans.isBean(type))
        .map(type -> (JsonObjectCodec) JsonCodecs.of(type));
  }

  @Override
  public Object read(byte[] bytes, int start) {
    try {
      return decode(bytes, start);
    } catch (StackOverflowError overflow) {
      return DeepStack.retry(() -> decode(bytes, start), Cursor::outOfStack);
    }
  }

  private Object decode(byte[] bytes, int start) {
    try {
      IndexedDocument document = IndexedDocument.of(bytes, start);
      if (options.validates()) {
        writer
            .validator()
            .check(
                document.trees(writer.vocabulary()).tree(IndexedDocument.ROOT), writer.outline());
      }
      DecodedDocument reading = new DecodedDocument(document, writer, options.mode(), dropping);
      Object value =
          shape instanceof JsonTreeCodec tree
                  && document.kind(IndexedDocument.ROOT) == JsonNodeType.OBJECT
              ? tree.readSourced(reading)
              : reading.read(shape, IndexedDocument.ROOT, writer.outline());
      if (value == null) {
        throw new Fault("the body is null, which would pass for a tombstone");
      }
      if (value instanceof JsonNode tree && !options.mode().keepsUnknown()) {
        value = withoutUnknown(tree);
      }
      if (options.mode() != Mode.WRAP) {
        return value;
      }
      return dropsAtTop
          ? JsonOrigin.empty(JsonSchema.ANY, value)
          : new JsonOrigin(reading, shape instanceof JsonObjectCodec object ? object : null);
    } catch (Fault fault) {
      throw shape instanceof JsonObjectCodec object ? fault.in(object.simpleName()) : fault;
    }
  }

  private JsonNode withoutUnknown(JsonNode tree) {
    if (options.schema() instanceof JsonSchema reader) {
      if (reader.outline().prune(tree) && options.mode() == Mode.KEY) {
        throw new Fault("the key has a property that the reader's schema lacks");
      }
      return detached(tree, reader);
    }
    return detached(tree, writer);
  }

  /** Only in a mode that keeps unknown fields may a value hold on to the bytes. */
  private static JsonNode detached(JsonNode tree, JsonSchema schema) {
    return tree instanceof ObjectNodeWithOrigin object
        ? object.from(JsonOrigin.empty(schema, null))
        : tree;
  }

  @Override
  public int unknownFields() {
    return count(shape, writer.outline(), any -> true, new HashSet<>());
  }

  @Override
  public int droppedFields() {
    boolean lendsPlace = options.mode() == Mode.WRAP && !dropsAtTop;
    return count(
        shape,
        writer.outline(),
        object -> dropping.contains(object) && !(lendsPlace && object == shape),
        new HashSet<>());
  }

  /** Counts the declared properties that the types which pass the test lack. */
  private static int count(
      JsonCodec shape,
      SchemaOutline outline,
      Predicate<JsonObjectCodec> counts,
      Set<JsonCodec> seen) {
    if (shape instanceof JsonListCodec list) {
      return count(list.element(), outline.item(outline.positions()), counts, seen);
    }
    if (shape instanceof JsonMapCodec map) {
      return count(map.element(), outline.values(), counts, seen);
    }
    int count = 0;
    if (shape instanceof JsonObjectCodec object && seen.add(object)) {
      for (String text : outline.declared()) {
        PropertyName name = object.tableFor(outline).named(text);
        if (name != null) {
          count += count(name.slot.shape(), outline.property(text), counts, seen);
        } else if (counts.test(object)) {
          count++;
        }
      }
    }
    return count;
  }
}
