package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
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
  public Object read(DecodedDocument decoded, int node, SchemaOutline outline) {
    decoded.expect(node, JsonNodeType.OBJECT);
    return readUnclaimed(decoded, node, outline);
  }

  /** Reads those of an object's properties that no member has read. */
  Map<String, @Nullable Object> readUnclaimed(
      DecodedDocument decoded, int node, SchemaOutline outline) {
    IndexedDocument document = decoded.document();
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    try {
      for (int key = node + 1; key < document.after(node); key = document.nextKey(key)) {
        if (decoded.value(key) != null) {
          continue;
        }
        String name = document.text(key);
        decoded.know(key, name);
        entries.put(name, decoded.read(element, key + 1, outline.entry(name)));
      }
    } catch (Fault fault) {
      throw fault.inElement(entries.size());
    }
    return entries;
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
    int mark = context.out.open(JsonNodeType.OBJECT);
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
    return context.close(JsonNodeType.OBJECT, mark, size, unchanged ? node : IndexedDocument.NONE);
  }

  private static Map<String, Integer> nodesByKey(DecodedDocument decoded, int map) {
    Map<String, Integer> nodes = new HashMap<>();
    for (int key : decoded.document().keys(map)) {
      nodes.put((String) Objects.requireNonNull(decoded.value(key)), key + 1);
    }
    return nodes;
  }

  @Override
  public boolean isIntact(DecodedDocument decoded, Object value, int node) {
    IndexedDocument document = decoded.document();
    if (!(decoded.value(node) instanceof LinkedHashMap) || !(value instanceof Map<?, ?> entries)) {
      return false;
    }
    int key = node + 1;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (key == document.after(node)
          || !Objects.equals(entry.getKey(), decoded.value(key))
          || !decoded.isIntact(element, entry.getValue(), key + 1)) {
        return false;
      }
      key = document.nextKey(key);
    }
    return key == document.after(node);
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
