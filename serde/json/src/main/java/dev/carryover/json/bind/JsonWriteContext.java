package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.JsonValidator;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.schema.Violations;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The state of one write. */
final class JsonWriteContext {
  DocumentWriter out;

  /** Whether the value has properties that the schema refuses, or lacks some that it requires. */
  boolean outgrown;

  /** Whether a property took the schema's spelling in place of the one that it was read with. */
  boolean renamed;

  /** Whether the schema is that of the value's type, which admits every property of its own. */
  boolean isOwnSchema;

  /** Whether the value may still move under its type's open schema, if it outgrows this one. */
  boolean mayMove;

  /** Whether the top-level value was read, so that the schema may be its writer's. */
  boolean wasRead;

  /**
   * Whether the current record is new, or was read under another schema or in another part of this
   * one.
   */
  boolean isForeign;

  /** Whether a time or decimal may be in another notation than a derived schema declares. */
  boolean hasOtherNotation;

  /** Whether the body is one that was read under this very schema, unchanged. */
  boolean isAsRead;

  /** What the schema says of the top-level value. */
  SchemaOutline outline = SchemaOutline.ANY;

  private Mode mode;
  private Function<Object, JsonCodec> codecs;

  /** That of the record being written, or null within a new one. */
  private @Nullable DecodedDocument decoded;

  private @Nullable List<PropertyName> respelled;

  /** The documents that the value's records were read from, besides the top-level one's. */
  private @Nullable List<DecodedDocument> otherSources;

  private @Nullable DecodedDocument source;

  JsonWriteContext(DocumentWriter out, Mode mode, Function<Object, JsonCodec> codecs) {
    this.codecs = codecs;
    this.out = out;
    this.mode = mode;
  }

  JsonSchema schema() {
    return (JsonSchema) out.schema();
  }

  /** What has been written, as a reader will see it. */
  JsonNode written() {
    return out.document().trees(schema().vocabulary()).tree(IndexedDocument.ROOT);
  }

  /** For a value that is declared as an {@code Object}. */
  JsonCodec codecOf(Object value) {
    try {
      return codecs.apply(value);
    } catch (ConfigException e) {
      throw new Fault(
          "an Object cannot hold a %s. Declare its type, or use a map, list, record or scalar"
              .formatted(value.getClass().getTypeName()),
          e);
    }
  }

  boolean isKey() {
    return mode == Mode.KEY;
  }

  boolean keepsUnknown() {
    return mode.keepsUnknown();
  }

  /** For a caller that has a node, and so knows that the current record was read. */
  DecodedDocument decoded() {
    return Objects.requireNonNull(decoded);
  }

  boolean write(JsonCodec codec, @Nullable Object value, int node, SchemaOutline outline) {
    if (value != null) {
      return codec.write(this, value, node, outline);
    }
    out.nil();
    return node != IndexedDocument.NONE && decoded().isNull(node);
  }

  /** Writes a whole value, and returns whether it is its origin's document, unchanged. */
  boolean top(JsonCodec codec, Object value, @Nullable JsonOrigin origin) {
    outline =
        codec instanceof JsonObjectCodec record
            ? record.outlineIn(schema(), origin == null ? null : origin.decoded.standsFor)
            : schema().outline();
    source = origin == null ? null : origin.decoded;
    wasRead = origin != null;
    decoded = origin == null ? null : origin.decoded;
    if (codec instanceof JsonObjectCodec object) {
      isOwnSchema = object.isDerived(schema());
      return record(object, value, origin, source == null ? 0 : source.root, outline);
    }
    isForeign = origin == null || origin.outline != outline;
    // An unknown symbol stays only with the constant that it was read as.
    int node = origin != null && origin.isWhole() ? origin.node() : IndexedDocument.NONE;
    if (origin != null
        && node != IndexedDocument.NONE
        && origin.decoded.isSymbol(node)
        && origin.value() != value) {
      node = IndexedDocument.NONE;
    }
    return codec.write(this, value, node, outline);
  }

  /**
   * Writes a record with the unknown properties of its own origin, and returns whether it is what
   * the record around it had at that offset, unchanged.
   */
  boolean record(
      JsonObjectCodec codec,
      Object value,
      @Nullable JsonOrigin origin,
      int at,
      SchemaOutline outline) {
    if (codec.isFallback && (origin == null || origin.codec == null || !origin.codec.isFallback)) {
      throw Fault.emptyFallback(codec.simpleName());
    }
    DecodedDocument outer = decoded;
    boolean wasForeign = isForeign;
    decoded = origin == null ? null : origin.decoded;
    isForeign = origin == null || origin.outline != outline;
    if (decoded != outer && decoded != null) {
      otherSources = otherSources == null ? new ArrayList<>() : otherSources;
      otherSources.add(decoded);
    }
    hasOtherNotation |= origin != null && origin.decoded.hasOtherNotation;
    Patch patch = origin == null ? null : Patch.write(this, codec, value, origin, outline);
    boolean unchanged =
        patch != null
            ? !patch.hasChanges
            : JsonObjectWriter.write(this, codec.tableFor(outline), value, origin);
    decoded = outer;
    isForeign = wasForeign;
    return unchanged && origin != null && origin.decoded == outer && origin.from == at;
  }

  /**
   * Refuses what has been written if it breaks the schema in a way that its input did not. So under
   * the input's own schema, only what differs from the input needs a look.
   */
  void validate() {
    JsonValidator validator = schema().validator();
    Edit edit =
        source != null
                && !source.hasBlanks
                && source.mode().keepsUnknown()
                && source.writer().isSameAs(schema())
            ? out.editOf(source.reader())
            : null;
    if (!(edit != null ? validator.passes(edit) : validator.passes(out.document()))) {
      validator.check(written(), outline, this::inherited);
    }
  }

  /** How the records that the value was made from broke their own schemas. */
  private List<Violations> inherited() {
    return Stream.concat(
            Stream.ofNullable(source), Stream.ofNullable(otherSources).flatMap(List::stream))
        .distinct()
        .filter(each -> each.mode().keepsUnknown())
        .map(DecodedDocument::violations)
        .filter(each -> !each.isEmpty())
        .toList();
  }

  /** Notes the name that a member goes out under. */
  void spell(PropertyName name) {
    if (name.isRespelled) {
      if (respelled == null) {
        respelled = new ArrayList<>();
      }
      respelled.add(name);
    }
  }

  /** The same for all of a type's members, under the names that the schema has for them. */
  void spell(PropertyTable table) {
    for (PropertyName name : table.respelled) {
      spell(name);
    }
  }

  /** Notes a member that the schema does not admit. */
  void noteRefused() {
    outgrown |= !isOwnSchema;
  }

  /** The members that went out under a writer's spelling. */
  Map<BoundProperty, String> spellings() {
    Map<BoundProperty, String> spellings = new HashMap<>();
    if (respelled != null) {
      respelled.forEach(name -> spellings.putIfAbsent(name.property, name.text));
    }
    return spellings;
  }

  /** Writes a node as it was read, and returns true for its being unchanged. */
  boolean copy(int node) {
    out.copy(decoded().document(), node);
    return true;
  }

  /** Ends a container, and returns whether there is a node that it is an unchanged copy of. */
  boolean close(JsonNodeType container, int mark, int unchanged) {
    out.close(container, mark);
    if (unchanged != IndexedDocument.NONE) {
      out.restore(mark, decoded().document(), unchanged);
    }
    return unchanged != IndexedDocument.NONE;
  }
}
