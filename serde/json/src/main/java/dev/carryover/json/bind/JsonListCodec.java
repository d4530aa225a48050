package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A list, written as an array. */
record JsonListCodec(JsonCodec element, boolean nullable) implements JsonCodec {
  private static final int[] NO_NODES = {};
  private static final int FIRST_CAPACITY = 8;
  private static final int LARGE = 512;

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    ArrayList<@Nullable Object> items = new ArrayList<>(FIRST_CAPACITY);
    int left = in.begin(JsonNodeType.ARRAY);
    try {
      for (int room = FIRST_CAPACITY; left != 0; left = in.next(JsonNodeType.ARRAY, left)) {
        if (items.size() == room && room < LARGE) {
          room *= 4; // On its own the list would grow in many small steps.
          items.ensureCapacity(room);
        }
        items.add(
            element instanceof JsonScalarCodec scalar
                ? (in.takeNull() ? null : scalar.reader().read(in))
                : decoded.read(element, in, outline.item(items.size())));
      }
    } catch (Fault fault) {
      throw fault.inElement(items.size());
    }
    @Nullable Object[] memos = items.toArray();
    if (!(element instanceof JsonScalarCodec scalar && scalar.isOwnMemo())) {
      for (int i = 0; i < memos.length; i++) {
        items.set(i, Memo.valueOf(memos[i]));
      }
    }
    return new Memo(Memo.Kind.LIST, items, memos, memos.length);
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    @Nullable Object[] items = ((Collection<?>) value).toArray();
    boolean wasList = node != IndexedDocument.NONE && context.decoded().value(node) instanceof List;
    int[] before = wasList ? context.decoded().document().elements(node) : NO_NODES;
    int[] nodes = wasList ? nodesOf(context.decoded(), items, node, before) : before;
    boolean unchanged = wasList && Arrays.equals(nodes, before);
    int mark = context.out.open();
    for (int i = 0; i < items.length; i++) {
      context.out.next();
      try {
        Object item = items[i];
        if (!wasList && item != null && element instanceof JsonScalarCodec scalar) {
          scalar.writer().accept(context.out, item);
          continue;
        }
        unchanged &=
            context.write(
                element, item, i < nodes.length ? nodes[i] : IndexedDocument.NONE, outline.item(i));
      } catch (Fault fault) {
        throw fault.inElement(i);
      }
    }
    return context.close(JsonNodeType.ARRAY, mark, unchanged ? node : IndexedDocument.NONE);
  }

  /** For each element, the node to compare it with. A record takes nothing from that node. */
  private int[] nodesOf(DecodedDocument decoded, @Nullable Object[] items, int list, int[] before) {
    if (element.hidesSymbols() && decoded.hasSymbolIn(list)) {
      return UnknownSymbolNodes.inList(decoded, element, items, before);
    }
    int[] nodes = Arrays.copyOf(before, items.length);
    Arrays.fill(nodes, Math.min(before.length, items.length), items.length, IndexedDocument.NONE);
    if (element.isTransparent() && !areInPlace(decoded, items, before)) {
      findMoved(decoded, items, before, nodes);
    }
    return nodes;
  }

  private static boolean areInPlace(
      DecodedDocument decoded, @Nullable Object[] items, int[] before) {
    for (int i = 0; i < Math.min(items.length, before.length); i++) {
      if (items[i] != decoded.value(before[i])) {
        return false;
      }
    }
    return true;
  }

  /** A number that has moved keeps its spelling, which may have more digits than its double. */
  private static void findMoved(
      DecodedDocument decoded, @Nullable Object[] items, int[] before, int[] nodes) {
    Map<@Nullable Object, Integer> same = new IdentityHashMap<>();
    Map<@Nullable Object, Integer> equal = new HashMap<>();
    for (int node : before) {
      same.put(decoded.value(node), node);
      equal.putIfAbsent(decoded.value(node), node);
    }
    for (int i = 0; i < items.length; i++) {
      Object there = nodes[i] == IndexedDocument.NONE ? null : decoded.value(nodes[i]);
      Object item = items[i];
      if (item != null && item != there) {
        nodes[i] =
            same.getOrDefault(
                item, item.equals(there) ? nodes[i] : equal.getOrDefault(item, nodes[i]));
      }
    }
  }

  @Override
  public boolean learnsFromNode() {
    return !(element instanceof JsonObjectCodec);
  }

  @Override
  public boolean isIntact(Object value, Object memo) {
    Memo list = Memo.as(Memo.Kind.LIST, memo);
    if (list == null || !(value instanceof Collection<?> items)) {
      return false;
    }
    int at = 0;
    for (Object item : items) {
      if (at == list.size || !JsonCodec.isIntactOrNull(element, item, list.parts[at++])) {
        return false;
      }
    }
    return at == list.size;
  }

  @Override
  public boolean patch(Patch patch, Object value, Object memo, SchemaOutline outline) {
    if (!(element instanceof JsonObjectCodec records)) {
      return isIntact(value, memo);
    }
    Memo list = (Memo) memo;
    @Nullable Object[] items = ((Collection<?>) value).toArray();
    boolean isAlike = items.length == list.size;
    for (int i = 0; isAlike && i < items.length; i++) {
      isAlike = (items[i] == null) == (list.parts[i] == null);
    }
    if (isAlike) {
      patch.records(records, items, list.parts, outline);
    }
    return isAlike;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonSchemaDeriver.typed("array").set("items", deriver.describe(element, nullable));
  }

  @Override
  public boolean hasNotations() {
    return element.hasNotations();
  }

  @Override
  public boolean areEqual(Object one, Object other) {
    @Nullable Object[] ones = ((Collection<?>) one).toArray();
    @Nullable Object[] others = ((Collection<?>) other).toArray();
    return ones.length == others.length
        && IntStream.range(0, ones.length)
            .allMatch(i -> JsonCodec.areEqualOrNull(element, ones[i], others[i]));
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
