package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list, written as an array. */
record JsonListCodec(JsonCodec element, boolean nullable) implements JsonCodec {
  @Override
  public Object read(DecodedDocument reading, int node, SchemaOutline outline) {
    reading.expect(node, JsonNodeType.ARRAY);
    IndexedDocument document = reading.document();
    List<@Nullable Object> items = new ArrayList<>(document.length(node));
    try {
      for (int at = node + 1; at < document.after(node); at = document.after(at)) {
        items.add(reading.read(element, at, outline.item(items.size())));
      }
    } catch (Fault fault) {
      throw fault.inElement(items.size());
    }
    return items;
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    @Nullable Object[] items = ((Collection<?>) value).toArray();
    boolean wasList = node != IndexedDocument.NONE && writing.reading().value(node) instanceof List;
    int[] before = wasList ? writing.reading().document().elements(node) : new int[0];
    int[] nodes = wasList ? nodesOf(writing.reading(), items, node, before) : before;
    boolean unchanged = wasList && Arrays.equals(nodes, before);
    int mark = writing.out.open(JsonNodeType.ARRAY);
    for (int i = 0; i < items.length; i++) {
      writing.out.next();
      try {
        unchanged &=
            writing.write(
                element,
                items[i],
                i < nodes.length ? nodes[i] : IndexedDocument.NONE,
                outline.item(i));
      } catch (Fault fault) {
        throw fault.inElement(i);
      }
    }
    return writing.close(
        JsonNodeType.ARRAY, mark, items.length, unchanged ? node : IndexedDocument.NONE);
  }

  /** For each element, the node to compare it with. A record takes nothing from that node. */
  private int[] nodesOf(DecodedDocument reading, @Nullable Object[] items, int list, int[] before) {
    if (element.hidesSymbols() && reading.hasSymbolIn(list)) {
      return UnknownSymbolNodes.inList(reading, element, items, before);
    }
    int[] nodes = Arrays.copyOf(before, items.length);
    Arrays.fill(nodes, Math.min(before.length, items.length), items.length, IndexedDocument.NONE);
    if (element.isTransparent() && !areInPlace(reading, items, before)) {
      findMoved(reading, items, before, nodes);
    }
    return nodes;
  }

  private static boolean areInPlace(
      DecodedDocument reading, @Nullable Object[] items, int[] before) {
    for (int i = 0; i < Math.min(items.length, before.length); i++) {
      if (items[i] != reading.value(before[i])) {
        return false;
      }
    }
    return true;
  }

  /** A number that has moved keeps its spelling, which may have more digits than its double. */
  private static void findMoved(
      DecodedDocument reading, @Nullable Object[] items, int[] before, int[] nodes) {
    Map<@Nullable Object, Integer> same = new IdentityHashMap<>();
    Map<@Nullable Object, Integer> equal = new HashMap<>();
    for (int node : before) {
      same.put(reading.value(node), node);
      equal.putIfAbsent(reading.value(node), node);
    }
    for (int i = 0; i < items.length; i++) {
      Object there = nodes[i] == IndexedDocument.NONE ? null : reading.value(nodes[i]);
      Object item = items[i];
      if (item != null && item != there) {
        nodes[i] =
            same.getOrDefault(
                item, item.equals(there) ? nodes[i] : equal.getOrDefault(item, nodes[i]));
      }
    }
  }

  @Override
  public boolean isIntact(DecodedDocument reading, Object value, int node) {
    IndexedDocument document = reading.document();
    if (!(reading.value(node) instanceof ArrayList) || !(value instanceof Collection<?> items)) {
      return false;
    }
    int at = node + 1;
    for (Object item : items) {
      if (at == document.after(node) || !reading.isIntact(element, item, at)) {
        return false;
      }
      at = document.after(at);
    }
    return at == document.after(node);
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    return JsonSchemaDeriver.typed("array").set("items", derivation.describe(element, nullable));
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
