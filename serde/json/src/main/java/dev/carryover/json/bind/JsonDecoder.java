package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.UnionType;
import dev.carryover.bind.classes.Structure;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.registry.limits.DeepStack;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the bodies of one schema, in either syntax. */
public final class JsonDecoder implements Decoder {
  private final JsonSchema writer;
  private final Options options;
  private final JsonCodec codec;

  /** The record types whose unknown properties are lost in a mode that keeps the others. */
  private final Set<JsonObjectCodec> dropping = new HashSet<>();

  /** Whether the top-level value's unknown properties or symbol are lost even with a wrapper. */
  private final boolean dropsAtTop;

  public JsonDecoder(JsonSchema writer, Options options) {
    this.writer = writer;
    this.options = options;
    JavaType type = choose();
    this.codec = JsonCodecs.ofWhole(type);
    this.dropsAtTop = !(codec instanceof JsonTreeCodec) && options.drops().test(type.valueClass());
    for (JavaType part : type.reachable()) {
      if (part instanceof ObjectType object && !options.fillsPlaceOf(object.valueClass())) {
        dropping.add(JsonCodecs.of(object));
      }
    }
  }

  private JavaType choose() {
    String title = writer.typeName();
    Class<?> wanted = options.type() != null ? options.type() : listedFor(title);
    JavaType type = options.types().of(wanted, JsonCodecs.DIALECT);
    if (type instanceof ObjectType object && !JsonCodecs.of(object).isDescribedBy(writer)) {
      throw new Fault(
          "the schema's title is \"%s\", and the type to read into is %s. If they are the same, say so with @SchemaName or @Alias"
              .formatted(title, object.simpleName()));
    }
    if (!(type instanceof UnionType union)) {
      return type;
    }
    List<ObjectType> objects =
        union.alternatives().stream()
            .filter(ObjectType.class::isInstance)
            .map(ObjectType.class::cast)
            .toList();
    return objects.stream()
        .filter(
            object ->
                title != null
                    && !object.isFallback()
                    && JsonCodecs.of(object).isDescribedBy(writer))
        .findFirst()
        .or(() -> objects.stream().filter(ObjectType::isFallback).findFirst())
        .orElseThrow(
            () ->
                new Fault(
                    title == null
                        ? "the schema has no title by which to choose a type of "
                            + union.simpleName()
                        : "%s has no type for the schema's title \"%s\""
                            .formatted(union.simpleName(), title)));
  }

  /**
   * The configured class that has the title, or else a tree. The others may be for other formats,
   * so only their names are looked at.
   */
  private Class<?> listedFor(@Nullable String title) {
    List<Class<?>> listed = title == null ? List.of() : options.candidates().apply(title);
    return listed.stream()
        .flatMap(type -> UnionType.classesOf(type).stream())
        .filter(Structure::isApplicationClass)
        .filter(
            type ->
                writer.hasTitleAmong(
                    Stream.concat(
                            Stream.of(Naming.of(type)),
                            Naming.aliases(type, Library.JACKSON).stream())
                        .map(JsonSchema::essence)
                        .toList()))
        .findFirst()
        .orElse(JsonNode.class);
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
      DecodedDocument decoded = new DecodedDocument(document, writer, options.mode(), dropping);
      Object value =
          codec instanceof JsonTreeCodec tree
                  && document.kind(IndexedDocument.ROOT) == JsonNodeType.OBJECT
              ? tree.readWithOrigin(decoded)
              : decoded.read(codec, IndexedDocument.ROOT, writer.outline());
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
          : new JsonOrigin(decoded, codec instanceof JsonObjectCodec object ? object : null);
    } catch (Fault fault) {
      throw codec instanceof JsonObjectCodec object ? fault.in(object.simpleName()) : fault;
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
    return count(codec, writer.outline(), any -> true, new HashSet<>());
  }

  @Override
  public int droppedFields() {
    boolean lendsPlace = options.mode() == Mode.WRAP && !dropsAtTop;
    return count(
        codec,
        writer.outline(),
        object -> dropping.contains(object) && !(lendsPlace && object == codec),
        new HashSet<>());
  }

  /** Counts the declared properties that the types which pass the test lack. */
  private static int count(
      JsonCodec codec,
      SchemaOutline outline,
      Predicate<JsonObjectCodec> counts,
      Set<JsonCodec> seen) {
    if (codec instanceof JsonListCodec list) {
      return count(list.element(), outline.item(outline.positions()), counts, seen);
    }
    if (codec instanceof JsonMapCodec map) {
      return count(map.element(), outline.values(), counts, seen);
    }
    int count = 0;
    if (codec instanceof JsonObjectCodec object && seen.add(object)) {
      for (String text : outline.declared()) {
        PropertyName name = object.tableFor(outline).named(text);
        if (name != null) {
          count += count(name.property.codec(), outline.property(text), counts, seen);
        } else if (object.inlined() == null && counts.test(object)) {
          count++;
        }
      }
    }
    return count;
  }
}
