package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Mode;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.Names;
import java.lang.invoke.MethodHandle;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A record or bean, written as an object. */
final class JsonObjectCodec implements JsonCodec {
  private record Opening(@Nullable String title, Map<BoundProperty, String> spellings) {}

  final Class<?> type;

  /** The type's full name in a schema, then its aliases. */
  final List<String> names;

  /** What of those names a schema's title is compared with. */
  final List<String> essences;

  final boolean isFallback;

  /** Gets what the type's place holds, if it has one. */
  private final @Nullable MethodHandle place;

  /** Outlines keep their tables under this one instance. */
  private final Function<SchemaOutline, PropertyTable> pairing = this::pair;

  private final BoundedCache<Opening, JsonSchema> openSchemas = new BoundedCache<>();

  // Made on first use, since a type may hold itself. A race only makes them twice.
  private volatile @Nullable Members members;
  private volatile @Nullable PropertyTable undeclared;
  private volatile @Nullable JsonSchema closed;

  JsonObjectCodec(Class<?> type) {
    this.type = type;
    this.names = Binding.schemaNames(type);
    this.essences = names.stream().map(JsonSchema::essence).toList();
    this.isFallback = Binding.isFallback(type);
    Places.Place field = Places.of(type);
    this.place =
        type.isRecord() ? Binding.of(type).unknown() : field == null ? null : field.getter();
  }

  Members members() {
    Members known = members;
    if (known == null) {
      known = type.isRecord() ? Members.ofRecord(type) : Beans.members(type);
      Set<String> seen = new HashSet<>();
      for (String name : known.slots().stream().flatMap(slot -> slot.names().stream()).toList()) {
        if (!seen.add(name)) {
          throw new ConfigException(type.getName() + " has two properties called " + name);
        }
      }
      members = known;
    }
    return known;
  }

  List<BoundProperty> slots() {
    return members().slots();
  }

  boolean isDescribedBy(JsonSchema schema) {
    return schema.hasTitleAmong(essences);
  }

  /** How the type's properties pair with those of an outline. */
  PropertyTable tableFor(SchemaOutline outline) {
    if (outline != SchemaOutline.ANY) {
      return outline.memoize(pairing);
    }
    // Kept in that constant, the table would pin the type's class loader.
    PropertyTable known = undeclared;
    if (known == null) {
      known = new PropertyTable(slots(), SchemaOutline.ANY);
      undeclared = known;
    }
    return known;
  }

  private PropertyTable pair(SchemaOutline outline) {
    return new PropertyTable(slots(), outline);
  }

  String simpleName() {
    return Names.simple(names.get(0));
  }

  boolean hasPlace() {
    return place != null;
  }

  /** The source in a value's place. Even a serde that drops it must let core see to removals. */
  @Nullable JsonOrigin sourceOf(Object value, boolean keepsUnknown) {
    Object held = place == null ? null : Handles.read(place, value);
    if (!keepsUnknown) {
      Origin.as(Origin.class, held);
      return null;
    }
    return Origin.as(JsonOrigin.class, held);
  }

  /** The schema of fresh values. It is closed, so that a later version may add properties. */
  JsonSchema closedSchema() {
    JsonSchema known = closed;
    if (known == null) {
      known = JsonSchemaDeriver.closed(this);
      closed = known;
    }
    return known;
  }

  boolean isDerived(JsonSchema schema) {
    return schema == closed;
  }

  /** The schema of a value that holds more than the one that it was written for declares. */
  JsonSchema openSchema(JsonSchema outgrown, Map<BoundProperty, String> spellings) {
    return openSchemas.get(
        new Opening(isFallback ? outgrown.typeName() : names.get(0), spellings),
        opening -> JsonSchemaDeriver.open(this, opening.title(), opening.spellings()));
  }

  @Override
  public Object read(DecodedDocument reading, int node, SchemaOutline outline) {
    reading.expect(node, JsonNodeType.OBJECT);
    PropertyTable table = tableFor(outline);
    PropertyTable.Found found = table.find(reading.document(), node);
    @Nullable Object[] values = new Object[table.names.length + 1];
    for (int i = 0; i < table.names.length; i++) {
      PropertyName name = found.names[i];
      values[i] =
          name == null ? absent(table.names[i].slot) : read(reading, name, found.keys[i], outline);
    }
    if (reading.mode() == Mode.KEY) {
      refuseUnknown(reading, node);
    }
    values[table.names.length] =
        hasPlace() && reading.keepsUnknownOf(this)
            ? new JsonOrigin(reading, node, outline, this)
            : UnknownFields.none();
    try {
      return members().constructor().apply(values);
    } catch (RuntimeException e) {
      throw Fault.of(e);
    }
  }

  private static @Nullable Object read(
      DecodedDocument reading, PropertyName name, int key, SchemaOutline outline) {
    reading.know(key, name);
    try {
      Object value = reading.read(name.slot.shape(), key + 1, name.in(outline));
      if (value == null && name.slot.primitive()) {
        throw new Fault("the value is null, which a primitive cannot be");
      }
      return value;
    } catch (Fault fault) {
      throw fault.in(name.slot.name());
    }
  }

  private static @Nullable Object absent(BoundProperty slot) {
    if (slot.absent() == null) {
      throw new Fault("the property is missing, and is neither @Nullable nor has a @Default")
          .in(slot.name());
    }
    return slot.absent().get();
  }

  private void refuseUnknown(DecodedDocument reading, int node) {
    IndexedDocument document = reading.document();
    for (int key = node + 1; key < document.after(node); key = document.nextKey(key)) {
      if (reading.value(key) == null) {
        throw new Fault("the key has a property that " + simpleName() + " lacks")
            .in(document.text(key));
      }
    }
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    if (value.getClass() != type) {
      throw new Fault(
          "the value is a "
              + value.getClass().getName()
              + ", which would lose what "
              + simpleName()
              + " lacks");
    }
    return writing.record(
        this, value, ofRecord(sourceOf(value, writing.keepsUnknown())), node, outline);
  }

  /** A source that was not read as a record, such as a tree's, has no unknown properties. */
  static @Nullable JsonOrigin ofRecord(@Nullable JsonOrigin source) {
    return source == null || source.shape == null ? null : source;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    return derivation.reference(this);
  }

  @Override
  public boolean isTransparent() {
    return false;
  }
}
