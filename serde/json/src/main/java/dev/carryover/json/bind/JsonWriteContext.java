package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

  /** Whether the current record was read at another place or under another schema. */
  boolean isForeign;

  private Mode mode;

  /** That of the record being written, or null within a new one. */
  private @Nullable DecodedDocument reading;

  private @Nullable List<PropertyName> respelled;

  JsonWriteContext(DocumentWriter out, Mode mode) {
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

  boolean isKey() {
    return mode == Mode.KEY;
  }

  boolean keepsUnknown() {
    return mode.keepsUnknown();
  }

  /** For a caller that has a node, and so knows that the current record was read. */
  DecodedDocument reading() {
    return Objects.requireNonNull(reading);
  }

  boolean write(JsonCodec shape, @Nullable Object value, int node, SchemaOutline outline) {
    if (value != null) {
      return shape.write(this, value, node, outline);
    }
    out.nil();
    return node != IndexedDocument.NONE && reading().isNull(node);
  }

  /** Writes a whole value, and returns whether it is its source's document, unchanged. */
  boolean top(JsonCodec shape, Object value, @Nullable JsonOrigin source) {
    SchemaOutline outline = schema().outline();
    wasRead = source != null;
    reading = source == null ? null : source.reading;
    if (shape instanceof JsonObjectCodec object) {
      isOwnSchema = object.isDerived(schema());
      return record(object, value, source, IndexedDocument.ROOT, outline);
    }
    boolean isRoot = source != null && source.node == IndexedDocument.ROOT;
    return shape.write(this, value, isRoot ? IndexedDocument.ROOT : IndexedDocument.NONE, outline);
  }

  /**
   * Writes a record with the unknown properties of its own source, and returns whether it is the
   * given node of the record around it, unchanged.
   */
  boolean record(
      JsonObjectCodec shape,
      Object value,
      @Nullable JsonOrigin source,
      int node,
      SchemaOutline outline) {
    if (shape.isFallback && (source == null || source.shape == null || !source.shape.isFallback)) {
      throw Fault.emptyFallback(shape.simpleName());
    }
    DecodedDocument outer = reading;
    boolean wasForeign = isForeign;
    reading = source == null ? null : source.reading;
    isForeign = source == null || source.outline != outline;
    boolean unchanged = new JsonObjectWriter(this, shape, value, outline).write(source);
    reading = outer;
    isForeign = wasForeign;
    return unchanged && source != null && source.reading == outer && source.node == node;
  }

  /** Notes the name that a slot goes out under. */
  void spell(PropertyName name) {
    if (name.isRespelled) {
      if (respelled == null) {
        respelled = new ArrayList<>();
      }
      respelled.add(name);
    }
  }

  /** The slots that went out under a writer's spelling. */
  Map<BoundProperty, String> spellings() {
    Map<BoundProperty, String> spellings = new HashMap<>();
    if (respelled != null) {
      respelled.forEach(name -> spellings.putIfAbsent(name.slot, name.text));
    }
    return spellings;
  }

  /** Writes a node as it was read, and returns true for its being unchanged. */
  boolean copy(int node) {
    out.copy(reading().document(), node);
    return true;
  }

  /** Ends a container, and returns whether there is a node that it is an unchanged copy of. */
  boolean close(JsonNodeType container, int mark, int size, int unchanged) {
    out.close(container, mark, size);
    if (unchanged != IndexedDocument.NONE) {
      out.restore(mark, reading().document(), unchanged);
    }
    return unchanged != IndexedDocument.NONE;
  }
}
