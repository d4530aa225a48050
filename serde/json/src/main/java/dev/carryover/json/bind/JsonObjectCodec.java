package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.Property;
import dev.carryover.bind.UnionType;
import dev.carryover.json.schema.Alternatives;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Origin;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A record or class, written as an object. */
final class JsonObjectCodec implements JsonCodec {
  private record Opening(
      JsonSchema outgrown, Map<BoundProperty, String> spellings, @Nullable String title) {}

  /**
   * The type's members.
   *
   * @param inlined the map of all other properties, if it has one. Its index is among the
   *     constructor's arguments
   */
  private record Members(List<BoundProperty> named, @Nullable BoundProperty inlined) {}

  final ObjectType type;

  /** The type's names in the form in which a schema's title is compared with them. */
  final List<String> essences;

  /** Whether it is an alternative of a sealed type, which readers choose by name. */
  final boolean isEvent;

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
  private GeneratedCode.@Nullable Values values;

  JsonObjectCodec(ObjectType type) {
    this.type = type;
    this.essences = type.names().stream().map(JsonSchema::essence).toList();
    this.isFallback = type.isFallback();
    this.isEvent =
        Stream.concat(
                Stream.of(type.valueClass().getInterfaces()),
                Stream.<Class<?>>ofNullable(type.valueClass().getSuperclass()))
            .anyMatch(UnionType::isUnion);
    this.place = type.place();
  }

  private Members members() {
    Members known = members;
    if (known == null) {
      known = bindMembers();
      members = known;
    }
    return known;
  }

  private Members bindMembers() {
    List<BoundProperty> named = new ArrayList<>();
    BoundProperty inlined = null;
    Set<String> seen = new HashSet<>();
    for (Property property : type.properties()) {
      BoundProperty bound = BoundProperty.of(named.size(), property, type);
      if (property.isInlined()) {
        if (inlined != null || !(bound.codec() instanceof JsonMapCodec)) {
          throw new ConfigException(type + " may have one @JsonAnyGetter, which must give a Map");
        }
        inlined = bound;
        continue;
      }
      named.add(bound);
      for (String name : bound.names()) {
        if (!seen.add(name)) {
          throw new ConfigException(type + " has two properties called " + name);
        }
      }
    }
    return new Members(List.copyOf(named), inlined);
  }

  /** The members that have a name in JSON. */
  List<BoundProperty> properties() {
    return members().named;
  }

  /** The map that takes all other properties, as {@code @JsonAnyGetter} asks, or null. */
  @Nullable BoundProperty inlined() {
    return members().inlined;
  }

  boolean isDescribedBy(JsonSchema schema) {
    return schema.hasTitleAmong(essences);
  }

  /** Its own names or, for a fallback, that of the type which it stands for. */
  List<String> namesAs(@Nullable String standsFor) {
    if (!isFallback) {
      return essences;
    }
    return standsFor == null ? List.of() : List.of(JsonSchema.essence(standsFor));
  }

  /** What a whole schema says of this type, which may be one of its alternatives. */
  SchemaOutline outlineIn(JsonSchema schema, @Nullable String standsFor) {
    Alternatives alternatives = schema.alternatives();
    return alternatives.all().size() == 1
        ? schema.outline()
        : alternatives.outlineOf(namesAs(standsFor));
  }

  /** How the type's properties pair with those of an outline. */
  PropertyTable tableFor(SchemaOutline outline) {
    if (outline != SchemaOutline.ANY) {
      return outline.memoize(pairing);
    }
    // Kept in that constant, the table would pin the type's class loader.
    PropertyTable known = undeclared;
    if (known == null) {
      known = new PropertyTable(this, SchemaOutline.ANY);
      undeclared = known;
    }
    return known;
  }

  private PropertyTable pair(SchemaOutline outline) {
    return new PropertyTable(this, outline);
  }

  String simpleName() {
    return type.simpleName();
  }

  boolean hasPlace() {
    return place != null;
  }

  /** The origin in a value's place. Even a serde that drops it must let core see to removals. */
  @Nullable JsonOrigin originOf(Object value, boolean keepsUnknown) {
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
  JsonSchema openSchema(
      JsonSchema outgrown, Map<BoundProperty, String> spellings, @Nullable String standsFor) {
    String title = isFallback ? standsFor : type.name();
    return openSchemas.get(
        new Opening(outgrown, spellings, title),
        unused -> JsonSchemaDeriver.open(this, outgrown, spellings, title));
  }

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    return tableFor(outline).reader().read(in, decoded);
  }

  /**
   * The values of a record's {@link #properties}, and then what its place holds. A primitive that
   * equals its memo is given as that memo.
   */
  @Nullable Object[] valuesOf(Object record, @Nullable Object[] memos) {
    GeneratedCode.Values known = values;
    if (known == null) {
      known = GeneratedCode.values(this);
      values = known;
    }
    @Nullable Object[] all = new Object[memos.length + 1];
    known.collect(record, memos, all);
    return all;
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    int at = node == IndexedDocument.NONE ? node : context.decoded().document().from(node);
    return writeAt(context, value, at, outline);
  }

  /** The same, given where the node begins. */
  boolean writeAt(JsonWriteContext context, Object value, int at, SchemaOutline outline) {
    return context.record(
        this, value, ofRecord(originOf(value, context.keepsUnknown())), at, outline);
  }

  @Override
  public boolean learnsFromNode() {
    return false;
  }

  @Override
  public boolean patch(Patch patch, Object value, Object memo, SchemaOutline outline) {
    patch.record(this, value, (JsonOrigin) memo, outline);
    return true;
  }

  /** An origin that was not read as a record, such as a tree's, has no unknown properties. */
  static @Nullable JsonOrigin ofRecord(@Nullable JsonOrigin origin) {
    return origin == null || origin.codec == null ? null : origin;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return deriver.reference(this);
  }

  @Override
  public boolean areEqual(Object one, Object other) {
    return one.getClass() == other.getClass()
        && placeOf(one).equals(placeOf(other))
        && Stream.concat(properties().stream(), Stream.ofNullable(inlined()))
            .allMatch(
                each -> JsonCodec.areEqualOrNull(each.codec(), each.get(one), each.get(other)));
  }

  private Object placeOf(Object record) {
    return Objects.requireNonNullElse(
        place == null ? null : Handles.read(place, record), UnknownFields.none());
  }

  @Override
  public boolean isTransparent() {
    return false;
  }
}
