package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map with string keys, written as an object. Its keys are payload, so paths give positions. */
record JsonMapCodec(JsonCodec element, boolean nullable) implements JsonCodec {
  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    Memo memo = new Memo(Memo.Kind.MAP, entries, new Object[8], 0);
    for (int left = in.begin(JsonNodeType.OBJECT);
        left != 0;
        left = in.next(JsonNodeType.OBJECT, left)) {
      readEntry(in, decoded, outline, entries, memo);
    }
    return memo;
  }

  /** Reads only those of an object's properties that have these keys. */
  Memo readEntries(DocumentReader in, DecodedDocument decoded, SchemaOutline outline, int[] keys) {
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    Memo memo = new Memo(Memo.Kind.MAP, entries, new Object[8], 0);
    for (int key : keys) {
      in.position = decoded.document().from(key);
      readEntry(in, decoded, outline, entries, memo);
    }
    return memo;
  }

  private void readEntry(
      DocumentReader in,
      DecodedDocument decoded,
      SchemaOutline outline,
      Map<String, @Nullable Object> entries,
      Memo memo) {
    try {
      String key = in.key();
      Object part = decoded.read(element, in, outline.entry(key));
      entries.put(key, Memo.valueOf(part));
      memo.add(key);
      memo.add(part);
    } catch (Fault fault) {
      throw fault.inElement(memo.size / 2);
    }
    if (2 * entries.size() != memo.size) {
      throw DocumentReader.duplicateKey();
    }
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    Map<?, ?> entries = context.isKey() ? new TreeMap<>((Map<?, ?>) value) : (Map<?, ?>) value;
    boolean wasMap = node != IndexedDocument.NONE && context.decoded().value(node) instanceof Map;
    Map<String, Integer> before = wasMap ? nodesByKey(context.decoded(), node) : Map.of();
    if (wasMap && element.hidesSymbols() && context.decoded().hasSymbolIn(node)) {
      UnknownSymbolNodes.checkMap(context.decoded(), element, entries, node);
    }
    boolean unchanged = wasMap && before.size() == entries.size();
    int mark = context.out.open();
    int size = 0;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      try {
        if (!(entry.getKey() instanceof String key)) {
          throw new Fault("a map's key is null or no string");
        }
        context.outgrown |= !outline.admits(key) && (context.isForeign || !before.containsKey(key));
        context.out.key(key);
        unchanged &=
            context.write(
                element,
                entry.getValue(),
                before.getOrDefault(key, IndexedDocument.NONE),
                outline.entry(key));
      } catch (Fault fault) {
        throw fault.inElement(size);
      }
      size++;
    }
    return context.close(JsonNodeType.OBJECT, mark, unchanged ? node : IndexedDocument.NONE);
  }

  private static Map<String, Integer> nodesByKey(DecodedDocument decoded, int map) {
    Map<String, Integer> nodes = new HashMap<>();
    for (int key : decoded.document().keys(map)) {
      nodes.put((String) Objects.requireNonNull(decoded.value(key)), key + 1);
    }
    return nodes;
  }

  @Override
  public boolean isIntact(Object value, Object memo) {
    Memo map = Memo.as(Memo.Kind.MAP, memo);
    if (map == null || !(value instanceof Map<?, ?> entries)) {
      return false;
    }
    int at = 0;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (at == map.size
          || !Objects.equals(entry.getKey(), map.parts[at++])
          || !JsonCodec.isIntactOrNull(element, entry.getValue(), map.parts[at++])) {
        return false;
      }
    }
    return at == map.size;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonSchemaDeriver.typed("object")
        .set("additionalProperties", deriver.describe(element, nullable));
  }

  @Override
  public boolean hasNotations() {
    return element.hasNotations();
  }

  @Override
  public boolean areEqual(Object one, Object other) {
    Map<?, ?> ones = (Map<?, ?>) one;
    Map<?, ?> others = (Map<?, ?>) other;
    return ones.keySet().equals(others.keySet())
        && ones.keySet().stream()
            .allMatch(key -> JsonCodec.areEqualOrNull(element, ones.get(key), others.get(key)));
  }

  @Override
  public boolean isTransparent() {
    return element.isTransparent();
  }

  @Override
  public boolean hidesSymbols() {
    return element.hidesSymbols();
  }
}
