package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.schema.Violations;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.JsonNodeBuilder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A document and what the application was handed for each of its nodes. Writing compares with that
 * to tell what changed. It does not change once the read is over.
 */
final class DecodedDocument {
  private IndexedDocument document;
  private JsonSchema writer;
  private Mode mode;

  /** The record types whose owners chose to lose their unknown fields. */
  private Set<JsonObjectCodec> dropping;

  /** For a value, what it was read as; for a key, null unless the reader knows it. */
  private @Nullable Object[] values;

  /** For the nodes within trees, which {@link #values} holds only whole. */
  private @Nullable Object @Nullable [] treeParts;

  private @Nullable BitSet symbols;

  /** Whether it has a time or decimal in another notation than a derived schema declares. */
  boolean hasOtherNotation;

  /** Whether it was stored, so that the known values which were not read are only blanks. */
  boolean hasBlanks;

  /** The names by which its type chose among the schema's alternatives. */
  List<String> typeNames = List.of();

  /** The name of the event type, if it was read as a fallback. */
  @Nullable String standsFor;

  // Found only when a value that was made from it is not valid. A race only finds them twice.
  private volatile @Nullable Violations violations;

  DecodedDocument(
      IndexedDocument document, JsonSchema writer, Mode mode, Set<JsonObjectCodec> dropping) {
    this.document = document;
    this.writer = writer;
    this.mode = mode;
    this.dropping = dropping;
    this.values = new Object[document.size()];
  }

  /** Reads a document that has no schema, such as a {@code @Default}. */
  static @Nullable Object valueOf(IndexedDocument document, JsonCodec codec) {
    return new DecodedDocument(document, JsonSchema.ANY, Mode.DROP, Set.of())
        .read(codec, IndexedDocument.ROOT, SchemaOutline.ANY);
  }

  IndexedDocument document() {
    return document;
  }

  JsonSchema writer() {
    return writer;
  }

  /** How the document breaks its writer's schema. */
  Violations violations() {
    Violations known = violations;
    if (known == null) {
      known = writer.validator().violationsOf(document.tree(IndexedDocument.ROOT));
      violations = known;
    }
    return known;
  }

  Mode mode() {
    return mode;
  }

  boolean keepsUnknownOf(JsonObjectCodec codec) {
    return mode.keepsUnknown() && (dropping.isEmpty() || !dropping.contains(codec));
  }

  @Nullable Object read(JsonCodec codec, int node, SchemaOutline outline) {
    if (isNull(node) && !(codec instanceof JsonTreeCodec tree && tree.type() == JsonNode.class)) {
      return null;
    }
    Object value = codec.read(this, node, outline);
    values[node] = value;
    return value;
  }

  /** Makes trees, and remembers their parts if they may be written back. */
  JsonNodeBuilder trees() {
    if (treeParts == null && mode.keepsUnknown()) {
      treeParts = new Object[values.length];
    }
    return document.trees(writer.vocabulary()).noting(treeParts);
  }

  /** What a node within a tree was read as, or a key's text. Null for any other. */
  @Nullable Object treePart(int node) {
    return treeParts == null ? null : treeParts[node];
  }

  boolean isIntact(JsonCodec codec, @Nullable Object value, int node) {
    return value == null ? isNull(node) : codec.isIntact(this, value, node);
  }

  void expect(int node, JsonNodeType kind) {
    if (document.kind(node) != kind) {
      throw new Fault("expected " + describe(kind) + ", and found " + describe(document.kind(node)))
          .atByte(document.from(node));
    }
  }

  static String describe(JsonNodeType kind) {
    String name = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case ARRAY, OBJECT -> "an " + name;
      case NULL, BINARY -> name;
      default -> "a " + name;
    };
  }

  /**
   * Notes what a node was read as. A member's key gets its {@link PropertyName}, and a map's key
   * its text.
   */
  void know(int node, Object as) {
    values[node] = as;
  }

  /** Notes an enum symbol that the reader lacks. */
  void markSymbol(int node) {
    if (symbols == null) {
      symbols = new BitSet();
    }
    symbols.set(node);
  }

  boolean isSymbol(int node) {
    return symbols != null && symbols.get(node);
  }

  /** The nodes of the unknown symbols at or within a node. */
  IntStream symbolsIn(int node) {
    return IntStream.range(node, symbols == null ? node : document.after(node))
        .filter(this::isSymbol);
  }

  boolean hasSymbolIn(int node) {
    return symbols != null && symbolsIn(node).findAny().isPresent();
  }

  boolean isBlank(int node) {
    return hasBlanks && values[node] == null;
  }

  boolean isNull(int node) {
    return document.kind(node) == JsonNodeType.NULL;
  }

  @Nullable Object value(int node) {
    return values[node];
  }
}
