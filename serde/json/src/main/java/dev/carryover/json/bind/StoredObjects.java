package dev.carryover.json.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.bind.ObjectType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Body;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Stores and restores an origin. The body is the object in its own syntax, within an array unless
 * it was a whole body. A known property keeps its spelling and order, with {@code false} for any
 * value but null. A removed one has null. The layout is the way to the object's outline.
 */
public final class StoredObjects {
  // The steps from one outline to the next.
  private static final String ALTERNATIVE = "|"; // Only as the first step.
  private static final String PROPERTY = ".";
  private static final String ITEM = "[";
  private static final String VALUES = "*";
  private static final String UNDESCRIBED = "?";

  private StoredObjects() {}

  static Extract extract(JsonOrigin origin) {
    DecodedDocument decoded = origin.decoded;
    IndexedDocument document = decoded.document();
    List<String> way = wayTo(origin.outline, decoded);
    DocumentWriter out = decoded.syntax.writer(decoded.writer());
    int array = origin.isWhole() ? 0 : out.open();
    if (!origin.isWhole()) {
      out.next();
    }
    int mark = out.open();
    int symbols = 0;
    for (int key : document.keys(origin.node())) {
      if (origin.isUnknown(key)) {
        copyMember(origin, key, out);
      } else if (decoded.value(key) instanceof PropertyName name) {
        out.key(name.text);
        if (name.property.codec().hidesSymbols() && decoded.hasSymbolIn(key + 1)) {
          symbols += (int) decoded.symbolsIn(key + 1).count();
          copySymbols(decoded, name, key + 1, out);
        } else if (decoded.isNull(key + 1)) {
          out.nil();
        } else {
          out.bool(false);
        }
      }
    }
    out.close(JsonNodeType.OBJECT, mark);
    if (!origin.isWhole()) {
      out.close(JsonNodeType.ARRAY, array);
    }
    return new Extract(
        decoded.writer(), way, out.finish(Body.START), origin.names(), origin.paths, symbols, true);
  }

  public static Extract.Restorer restorer(JsonSchema writer, List<String> way, ObjectType type) {
    JsonObjectCodec codec = JsonCodecs.of(type);
    List<String> names =
        !way.isEmpty() && way.get(0).startsWith(ALTERNATIVE)
            ? List.of(way.get(0).substring(1).split(",", -1))
            : List.of();
    SchemaOutline outline =
        way.stream()
            .skip(names.isEmpty() ? 0 : 1)
            .reduce(
                writer.alternatives().outlineOf(names),
                StoredObjects::follow,
                (one, other) -> other);
    return (body, record) -> {
      DocumentReader in = DocumentReader.of(body, 0);
      DecodedDocument decoded = new DecodedDocument(in, 0, writer, Mode.CARRY, Set.of());
      IndexedDocument document = decoded.document();
      decoded.typeNames = names;
      decoded.hasBlanks = true;
      decoded.hasOtherNotation = true;
      int node =
          document.kind(IndexedDocument.ROOT) == JsonNodeType.ARRAY
              ? document.elements(IndexedDocument.ROOT)[0]
              : IndexedDocument.ROOT;
      document.reader(node).expect(JsonNodeType.OBJECT);
      PropertyTable table = codec.tableFor(outline);
      PropertyTable.Found found = table.find(document, node);
      JsonOrigin origin = new JsonOrigin(decoded, document.from(node), table);
      for (int i = 0; i < found.keys.length; i++) {
        PropertyName name = found.names[i];
        int value = found.keys[i] + 1;
        if (name != null
            && name.codec.hidesSymbols()
            && document.kind(value) != JsonNodeType.BOOLEAN) {
          origin.memos[i] = decoded.read(name.codec, document.reader(value), name.outline);
        }
      }
      origin.value = record;
      return origin;
    };
  }

  /** A removed key stays, since whether the schema requires it still matters. */
  private static void copyMember(JsonOrigin origin, int key, DocumentWriter out) {
    out.key(origin.decoded.document().text(key));
    if (origin.hidden.hides(key)) {
      out.nil();
    } else {
      copy(origin, key + 1, out);
    }
  }

  private static void copy(JsonOrigin origin, int node, DocumentWriter out) {
    IndexedDocument document = origin.decoded.document();
    if (!origin.hidden.hidesWithin(document, node)) {
      out.copy(document, node);
      return;
    }
    JsonNodeType kind = document.kind(node);
    int[] parts = kind == JsonNodeType.OBJECT ? document.keys(node) : document.elements(node);
    int mark = out.open();
    for (int part : parts) {
      if (kind == JsonNodeType.OBJECT) {
        copyMember(origin, part, out);
      } else {
        out.next();
        copy(origin, part, out);
      }
    }
    out.close(kind, mark);
  }

  /**
   * A list stays whole, since its order tells which symbol is which. A map needs only some keys.
   */
  private static void copySymbols(
      DecodedDocument decoded, PropertyName name, int node, DocumentWriter out) {
    IndexedDocument document = decoded.document();
    if (IntStream.range(node + 1, document.after(node))
        .anyMatch(part -> document.kind(part) == JsonNodeType.OBJECT)) {
      throw Extract.symbolAmongValues(name.property.name());
    }
    if (document.kind(node) != JsonNodeType.OBJECT) {
      out.copy(document, node);
      return;
    }
    int[] keys =
        Arrays.stream(document.keys(node)).filter(key -> decoded.hasSymbolIn(key + 1)).toArray();
    int mark = out.open();
    Arrays.stream(keys).forEach(key -> out.copyMembers(document, key, key, 1));
    out.close(JsonNodeType.OBJECT, mark);
  }

  /** It leads through the schema, because the way through the document would give away its keys. */
  private static List<String> wayTo(SchemaOutline goal, DecodedDocument decoded) {
    SchemaOutline root = decoded.writer().alternatives().outlineOf(decoded.typeNames);
    Map<SchemaOutline, List<String>> ways =
        new HashMap<>(Map.of(SchemaOutline.ANY, List.of(UNDESCRIBED)));
    ways.put(
        root,
        root == decoded.writer().outline()
            ? List.of()
            : List.of(ALTERNATIVE + String.join(",", decoded.typeNames)));
    Queue<SchemaOutline> open = new ArrayDeque<>(List.of(root));
    while (!ways.containsKey(goal)) {
      SchemaOutline from = open.poll();
      if (from == null) {
        throw new Fault(
            "the record lies in an object that has both properties and patternProperties. Store the value with CarryoverCodec");
      }
      List<String> steps = new ArrayList<>(List.of(VALUES));
      IntStream.rangeClosed(0, from.positions()).forEach(at -> steps.add(ITEM + at));
      from.declared().stream().sorted().forEach(name -> steps.add(PROPERTY + name));
      for (String step : steps) {
        SchemaOutline next = follow(from, step);
        if (!ways.containsKey(next)) {
          ways.put(
              next,
              Stream.concat(requireNonNull(ways.get(from)).stream(), Stream.of(step)).toList());
          open.add(next);
        }
      }
    }
    return ways.get(goal);
  }

  private static SchemaOutline follow(SchemaOutline from, String step) {
    return switch (step.substring(0, 1)) {
      case PROPERTY -> from.property(step.substring(1));
      case ITEM -> from.item(Integer.parseInt(step.substring(1)));
      case VALUES -> from.values();
      default -> SchemaOutline.ANY;
    };
  }
}
