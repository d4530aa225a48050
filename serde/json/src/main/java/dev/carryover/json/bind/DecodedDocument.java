package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.schema.Violations;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.Syntax;
import dev.carryover.spi.Mode;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A body that was read. Most are written back as a {@link Patch}, which needs only the bytes. For
 * all else the body is indexed on first use, and each origin then notes its memos at their nodes.
 */
final class DecodedDocument {
  /**
   * @param memos for a value its memo. For a member's key its {@link PropertyName}, for the key of
   *     a map or tree its text, and for an unknown key null. Threads that race write the same
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Nodes(IndexedDocument document, @Nullable Object[] memos) {}

  byte[] bytes;
  Syntax syntax;

  // Where the body begins in the array, and where its value does.
  int start;
  int root;

  private JsonSchema writer;
  private Mode mode;

  /** The record types whose owners chose to lose their unknown fields. */
  private Set<JsonObjectCodec> dropping;

  private volatile @Nullable Nodes nodes;

  /** Whether it has an enum symbol that the reader lacks. */
  boolean hasSymbols;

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

  /** The reader is at the body's value. */
  DecodedDocument(
      DocumentReader in, int start, JsonSchema writer, Mode mode, Set<JsonObjectCodec> dropping) {
    this.bytes = in.bytes;
    this.syntax = in.syntax();
    this.start = start;
    this.root = in.position;
    this.writer = writer;
    this.mode = mode;
    this.dropping = dropping;
  }

  /** Reads a document that has no schema, such as a {@code @Default}. */
  static @Nullable Object valueOf(IndexedDocument document, JsonCodec codec) {
    DocumentReader in = document.reader(IndexedDocument.ROOT);
    DecodedDocument decoded = new DecodedDocument(in, 0, JsonSchema.ANY, Mode.DROP, Set.of());
    return Memo.valueOf(decoded.read(codec, in, SchemaOutline.ANY));
  }

  private Nodes nodes() {
    Nodes known = nodes;
    return known != null ? known : adopt(IndexedDocument.of(bytes, start));
  }

  private synchronized Nodes adopt(IndexedDocument document) {
    Nodes known = nodes;
    if (known == null) {
      known = new Nodes(document, new Object[document.size()]);
      nodes = known;
    }
    return known;
  }

  IndexedDocument document() {
    return nodes().document;
  }

  /** A reader at the body's value, which has the index if there is one already. */
  DocumentReader reader() {
    DocumentReader in = syntax.reader(bytes, root);
    Nodes known = nodes;
    if (known != null) {
      in.use(known.document);
    }
    return in;
  }

  JsonSchema writer() {
    return writer;
  }

  /** How the document breaks its writer's schema. */
  Violations violations() {
    Violations known = violations;
    if (known == null) {
      known = writer.validator().violationsOf(document().tree(IndexedDocument.ROOT), blanks());
      violations = known;
    }
    return known;
  }

  private Set<String> blanks() {
    Set<String> names = new HashSet<>();
    for (int key = 0; hasBlanks && key < document().size(); key++) {
      if (memo(key) instanceof PropertyName name && isBlank(key + 1)) {
        names.add(name.text);
      }
    }
    return names;
  }

  Mode mode() {
    return mode;
  }

  boolean keepsUnknownOf(JsonObjectCodec codec) {
    return mode.keepsUnknown() && (dropping.isEmpty() || !dropping.contains(codec));
  }

  /** Reads a value that may be null, and returns its memo. */
  @Nullable Object read(JsonCodec codec, DocumentReader in, SchemaOutline outline) {
    boolean hasOwnNull = codec instanceof JsonTreeCodec tree && tree.type() == JsonNode.class;
    return !hasOwnNull && in.takeNull() ? null : codec.read(in, this, outline);
  }

  /** Notes a memo at its node, and its parts at theirs. A record's origin notes its own parts. */
  void recall(int node, @Nullable Object memo) {
    Nodes all = nodes();
    all.memos[node] = memo;
    if (!(memo instanceof Memo container)) {
      return;
    }
    switch (container.kind) {
      case LIST -> {
        for (int i = 0, at = node + 1; i < container.size; at = all.document.after(at)) {
          recall(at, container.parts[i++]);
        }
      }
      case MAP -> recallEntries(node, container);
      case TREE -> System.arraycopy(container.parts, 1, all.memos, node + 1, container.size - 1);
      default -> {}
    }
  }

  /** The entries are those of an object's properties that no member has read. */
  void recallEntries(int object, Memo map) {
    for (int i = 0, key = object + 1; i < map.size; key = document().nextKey(key)) {
      if (!(memo(key) instanceof PropertyName)) {
        recall(key, map.parts[i++]);
        recall(key + 1, map.parts[i++]);
      }
    }
  }

  boolean isIntact(JsonCodec codec, @Nullable Object value, int node) {
    return value == null ? isNull(node) : JsonCodec.isIntactOrNull(codec, value, memo(node));
  }

  boolean isSymbol(int node) {
    return hasSymbols && Memo.as(Memo.Kind.SYMBOL, memo(node)) != null;
  }

  /** The nodes of the unknown symbols at or within a node. */
  IntStream symbolsIn(int node) {
    return IntStream.range(node, hasSymbols ? document().after(node) : node).filter(this::isSymbol);
  }

  boolean hasSymbolIn(int node) {
    return hasSymbols && symbolsIn(node).findAny().isPresent();
  }

  boolean isBlank(int node) {
    return hasBlanks && memo(node) == null;
  }

  boolean isNull(int node) {
    return document().kind(node) == JsonNodeType.NULL;
  }

  private @Nullable Object memo(int node) {
    return nodes().memos[node];
  }

  /** What the application was handed for a value, or what a key is known as. */
  @Nullable Object value(int node) {
    return Memo.valueOf(memo(node));
  }
}
