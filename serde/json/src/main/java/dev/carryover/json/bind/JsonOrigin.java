package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Body;
import dev.carryover.spi.Extract;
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

/** The part of a body that one record, or a top-level value of any type, was read from. */
public final class JsonOrigin extends Origin {
  private static final byte[] NULL = Body.utf8("null");
  private static final int[] NO_RANGES = {};

  DecodedDocument decoded;
  int from;
  int to;
  @Nullable Object value;

  /** For a record, how it was paired with its object. */
  @Nullable PropertyTable table;

  /** Those of a record's members and then of its inlined map, or that of any other value. */
  @Nullable Object[] memos;

  /** Where each member's value begins and ends, or zeros if it is missing. */
  int[] ranges = NO_RANGES;

  /** Whether those and the table say all that {@link Patch} needs. */
  boolean isPatchable;

  /** While the record is being read, what {@link DocumentReader#next} gave last. */
  int left;

  /** One more than the node, once the memos are noted at theirs. */
  private volatile int recalled;

  /** What the writer's schema says of the node. */
  SchemaOutline outline;

  /** The type that it was read as, if that is a record or bean. */
  @Nullable JsonObjectCodec codec;

  /** What {@code without} removed from a record's unknown properties. */
  HiddenKeys hidden = HiddenKeys.NOTHING;

  /** The paths given to {@code without}, which a tree loses when it is written. */
  List<String> paths = List.of();

  private JsonOrigin(
      DecodedDocument decoded, int from, SchemaOutline outline, @Nullable Object[] memos) {
    this.decoded = decoded;
    this.from = from;
    this.outline = outline;
    this.memos = memos;
  }

  /** For a record. */
  JsonOrigin(DecodedDocument decoded, int from, PropertyTable table) {
    this(decoded, from, table.outline, new Object[table.names.length + (table.hasInlined ? 1 : 0)]);
    this.codec = table.codec;
    this.table = table;
  }

  /** For a whole body of any other type. */
  JsonOrigin(DecodedDocument decoded, @Nullable Object memo) {
    this(decoded, decoded.root, decoded.writer().outline(), new @Nullable Object[] {memo});
    this.value = Memo.valueOf(memo);
  }

  /** One that holds no bytes. Its schema is {@link JsonSchema#ANY} if the value has none. */
  static JsonOrigin empty(JsonSchema schema, @Nullable Object value) {
    DocumentReader in = DocumentReader.of(NULL, 0);
    JsonOrigin origin =
        new JsonOrigin(new DecodedDocument(in, 0, schema, Mode.DROP, Set.of()), null);
    origin.value = value;
    return origin;
  }

  boolean isWhole() {
    return from == decoded.root;
  }

  /** Its node. From here on, the document knows what the nodes within it were read as. */
  int node() {
    int node = recalled - 1;
    if (node < 0) {
      node = decoded.document().nodeAt(from);
      recall(node);
      recalled = node + 1;
    }
    return node;
  }

  /** The same for a value within it. */
  int nodeAt(int offset) {
    var unused = node();
    return decoded.document().nodeAt(offset);
  }

  private void recall(int node) {
    if (table == null) {
      decoded.recall(node, memos[0]);
      return;
    }
    PropertyTable.Found found = table.find(decoded.document(), node);
    for (int i = 0; i < found.keys.length; i++) {
      if (found.names[i] != null) {
        decoded.recall(found.keys[i], found.names[i]);
        decoded.recall(found.keys[i] + 1, memos[i]);
      }
    }
    if (table.hasInlined && memos[found.keys.length] instanceof Memo inlined) {
      decoded.recallEntries(node, inlined);
    }
  }

  /** That of a {@code JsonNode}, which is empty unless the tree was read. */
  public static JsonOrigin ofTree(Object tree) {
    return tree instanceof ObjectNodeWithOrigin object
        ? object.origin
        : empty(JsonSchema.ANY, tree);
  }

  /** The schema that the node was written with, if it was a whole body. */
  @Nullable JsonSchema schema() {
    return isWhole() && decoded.writer() != JsonSchema.ANY ? decoded.writer() : null;
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public Format format() {
    return decoded.writer().format();
  }

  @Override
  public @Nullable String writerTypeName() {
    return isWhole() && decoded.standsFor != null ? decoded.standsFor : outline.title();
  }

  @Override
  public JsonOrigin hiding(String path) {
    JsonOrigin next = new JsonOrigin(decoded, from, outline, memos);
    next.value = value;
    next.codec = codec;
    next.table = table;
    next.paths = Stream.concat(paths.stream(), Stream.of(path)).toList();
    if (codec != null) {
      next.hidden = hidden.and(decoded.document(), node(), outline, path, this::isUnknown);
    }
    return next;
  }

  @Override
  public @Nullable String readAs(String step) {
    int key =
        codec == null
            ? IndexedDocument.NONE
            : HiddenKeys.keyNamed(step, decoded.document(), node());
    return key != IndexedDocument.NONE && decoded.value(key) instanceof PropertyName name
        ? name.property.member()
        : null;
  }

  @Override
  public @Nullable Object pairing() {
    return table;
  }

  @Override
  public @Nullable Extract extract() {
    return codec == null ? null : StoredObjects.extract(this);
  }

  boolean isUnknown(int key) {
    return decoded.value(key) == null;
  }

  private int[] keys() {
    return codec == null ? new int[0] : decoded.document().keys(node());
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
        names.add(decoded.document().text(key));
      }
    }
    return Collections.unmodifiableSet(names);
  }

  /**
   * The enum symbols that the reader lacks, by member, and the title that a fallback stands for.
   */
  private Map<String, Object> symbols() {
    Map<String, Object> symbols = new HashMap<>();
    if (codec == null && decoded.hasSymbols && decoded.isSymbol(node())) {
      symbols.put("", plain(node()));
    } else if (codec != null && codec.isFallback) {
      symbols.put("", String.valueOf(decoded.standsFor));
    }
    for (int key : keys()) {
      if (decoded.value(key) instanceof PropertyName name
          && name.property.codec().hidesSymbols()
          && decoded.hasSymbolIn(key + 1)) {
        symbols.put(
            name.property.name(), decoded.symbolsIn(key + 1).mapToObj(this::plain).toList());
      }
    }
    return symbols;
  }

  @Override
  protected Map<String, ?> content() {
    Map<String, Object> content = new HashMap<>();
    symbols().forEach((property, symbols) -> content.put(property + "=", symbols));
    for (int key : keys()) {
      if (isUnknown(key) && !hidden.hides(key)) {
        content.put(decoded.document().text(key), plain(key + 1));
      }
    }
    return content;
  }

  /** A value in a form that is equal whatever its syntax and spelling. */
  private Object plain(int value) {
    IndexedDocument document = decoded.document();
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
