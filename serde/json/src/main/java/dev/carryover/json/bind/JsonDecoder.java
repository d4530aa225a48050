package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.json.bind.TypeChoice.Target;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Predicate;

/** Reads the bodies of one schema, in either syntax. */
public final class JsonDecoder implements Decoder {
  private final JsonSchema writer;
  private final Options options;
  private final TypeChoice choice;

  /** The record types whose unknown properties are lost in a mode that keeps the others. */
  private final Set<JsonObjectCodec> dropping = new HashSet<>();

  /** The top-level types whose unknown properties or symbol are lost even with a wrapper. */
  private final Set<JsonCodec> droppingAtTop = Collections.newSetFromMap(new IdentityHashMap<>());

  public JsonDecoder(JsonSchema writer, Options options) {
    this.writer = writer;
    this.options = options;
    this.choice = new TypeChoice(writer, options);
    for (Target target : choice.targets()) {
      if (!(target.codec() instanceof JsonTreeCodec)
          && options.drops().test(target.type().valueClass())) {
        droppingAtTop.add(target.codec());
      }
      for (JavaType part : target.type().reachable()) {
        if (part instanceof ObjectType object && !options.fillsPlaceOf(object.valueClass())) {
          dropping.add(JsonCodecs.of(object));
        }
      }
    }
  }

  @Override
  public Object read(byte[] bytes, int start) {
    try {
      return decode(bytes, start);
    } catch (StackOverflowError overflow) {
      throw Cursor.outOfStack();
    }
  }

  private Object decode(byte[] bytes, int start) {
    Target target = choice.always;
    try {
      DocumentReader in = DocumentReader.of(bytes, start);
      DecodedDocument decoded = new DecodedDocument(in, start, writer, options.mode(), dropping);
      if (target == null || options.validates() || target.codec() instanceof JsonTreeCodec) {
        IndexedDocument document = decoded.document();
        in.use(document);
        target = target != null ? target : choice.choose(document);
        validate(document, target);
      }
      JsonCodec codec = target.codec();
      decoded.standsFor = target.name();
      decoded.typeNames = target.typeNames();
      Object memo =
          codec instanceof JsonTreeCodec tree && in.kind() == JsonNodeType.OBJECT
              ? tree.readWithOrigin(in, decoded)
              : decoded.read(codec, in, target.outline());
      in.finish();
      Object value = Memo.valueOf(memo);
      if (value == null) {
        throw new Fault("the body is null, which would pass for a tombstone");
      }
      if (value instanceof JsonNode tree && !options.mode().keepsUnknown()) {
        value = withoutUnknown(tree);
      }
      if (options.mode() != Mode.WRAP) {
        return value;
      }
      if (droppingAtTop.contains(codec)) {
        return JsonOrigin.empty(JsonSchema.ANY, value);
      }
      return memo instanceof JsonOrigin origin ? origin : new JsonOrigin(decoded, memo);
    } catch (Fault found) {
      Fault fault = syntaxFaultOr(found, bytes, start);
      throw target != null && target.codec() instanceof JsonObjectCodec object
          ? fault.in(object.simpleName())
          : fault;
    }
  }

  private void validate(IndexedDocument document, Target target) {
    if (options.validates() && !writer.validator().passes(document)) {
      JsonNode tree = document.trees(writer.vocabulary()).tree(IndexedDocument.ROOT);
      writer.validator().check(tree, target.outline());
    }
  }

  /** A body that is no JSON says so, whatever else reading made of it on the way. */
  private static Fault syntaxFaultOr(Fault found, byte[] bytes, int start) {
    try {
      var unused = IndexedDocument.of(bytes, start);
      return found;
    } catch (Fault syntax) {
      return syntax;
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
    return choice.targets().stream()
        .mapToInt(each -> count(each.codec(), each.outline(), any -> true, new HashSet<>()))
        .sum();
  }

  @Override
  public int droppedFields() {
    return choice.targets().stream().mapToInt(this::droppedFields).sum();
  }

  private int droppedFields(Target target) {
    boolean lendsPlace = options.mode() == Mode.WRAP && !droppingAtTop.contains(target.codec());
    return count(
        target.codec(),
        target.outline(),
        object -> dropping.contains(object) && !(lendsPlace && object == target.codec()),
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
