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
  public Object read(DecodedDocument reading, int node, SchemaOutline outline) {
    reading.expect(node, JsonNodeType.OBJECT);
    IndexedDocument document = reading.document();
    Map<String, @Nullable Object> entries = new LinkedHashMap<>();
    try {
      for (int key = node + 1; key < document.after(node); key = document.nextKey(key)) {
        String name = document.text(key);
        reading.know(key, name);
        entries.put(name, reading.read(element, key + 1, outline.values()));
      }
    } catch (Fault fault) {
      throw fault.inElement(entries.size());
    }
    return entries;
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    Map<?, ?> entries = writing.isKey() ? new TreeMap<>((Map<?, ?>) value) : (Map<?, ?>) value;
    boolean wasMap = node != IndexedDocument.NONE && writing.reading().value(node) instanceof Map;
    Map<String, Integer> before = wasMap ? nodesByKey(writing.reading(), node) : Map.of();
    if (wasMap && element.hidesSymbols() && writing.reading().hasSymbolIn(node)) {
      UnknownSymbolNodes.checkMap(writing.reading(), element, entries, node);
    }
    boolean unchanged = wasMap && before.size() == entries.size();
    int mark = writing.out.open(JsonNodeType.OBJECT);
    int size = 0;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      try {
        if (!(entry.getKey() instanceof String key)) {
          throw new Fault("a map's key is null or no string");
        }
        writing.out.key(key);
        unchanged &=
            writing.write(
                element,
                entry.getValue(),
                before.getOrDefault(key, IndexedDocument.NONE),
                outline.values());
      } catch (Fault fault) {
        throw fault.inElement(size);
      }
      size++;
    }
    return writing.close(JsonNodeType.OBJECT, mark, size, unchanged ? node : IndexedDocument.NONE);
  }

  private static Map<String, Integer> nodesByKey(DecodedDocument reading, int map) {
    Map<String, Integer> nodes = new HashMap<>();
    for (int key : reading.document().keys(map)) {
      nodes.put((String) Objects.requireNonNull(reading.value(key)), key + 1);
    }
    return nodes;
  }

  @Override
  public boolean isIntact(DecodedDocument reading, Object value, int node) {
    IndexedDocument document = reading.document();
    if (!(reading.value(node) instanceof LinkedHashMap) || !(value instanceof Map<?, ?> entries)) {
      return false;
    }
    int key = node + 1;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (key == document.after(node)
          || !Objects.equals(entry.getKey(), reading.value(key))
          || !reading.isIntact(element, entry.getValue(), key + 1)) {
        return false;
      }
      key = document.nextKey(key);
    }
    return key == document.after(node);
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    return JsonSchemaDeriver.typed("object")
        .set("additionalProperties", derivation.describe(element, nullable));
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
