package dev.carryover.avro.merge;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroUnion;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.read.AvroLayout;
import dev.carryover.avro.read.CarriedFields;
import dev.carryover.avro.schema.LogicalCodec;
import dev.carryover.avro.schema.ScalarWidening;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.FieldName;
import dev.carryover.support.IdentityKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Makes the schema that holds a value and all that it carries: the writer's order, names, docs and
 * defaults, plus the fields, symbols, branches and promotions that the reader or other writers add.
 * Each named type is merged once, wherever it is used.
 */
public final class AvroSchemaMerger {
  /** The schema is the base itself if that needed no change. */
  public record Merged(Schema schema, boolean addsFields) {}

  private final List<RecordVariant> variants;

  /** Whether a long that was read as a float keeps a branch of its own, so as to lose no digits. */
  private final boolean exact;

  private final Map<String, MutableSchema> named = new HashMap<>();
  private final Map<IdentityKey, MutableSchema> byType = new HashMap<>();
  private final Set<IdentityKey> done = new HashSet<>();
  private boolean changed;
  private boolean addsFields;

  /** Whether the fields of the application's own types must keep the types that they have. */
  private boolean keepsOwnFields;

  private AvroSchemaMerger(Collection<RecordVariant> variants, boolean exact) {
    this.variants = variants.stream().sorted(RecordVariant.WIDEST_FIRST).toList();
    this.exact = exact;
  }

  /** The base is the writer's schema, or null if the value is fresh or of another type. */
  public static Merged merge(
      @Nullable Schema base, AvroShape shape, Collection<RecordVariant> variants, boolean exact) {
    AvroSchemaMerger merger = new AvroSchemaMerger(variants, exact);
    MutableSchema root = merger.holdValue(base, shape);
    return new Merged(base == null || merger.changed ? root.build() : base, merger.addsFields);
  }

  /**
   * The merge, with its carried fields widened or made optional until it can read what {@code
   * latest} allows. Null if none of them is in the way.
   */
  public static @Nullable Schema successor(
      @Nullable Schema base, AvroShape shape, Collection<RecordVariant> variants, Schema latest) {
    AvroSchemaMerger merger = new AvroSchemaMerger(variants, true);
    MutableSchema root = merger.holdValue(base, shape);
    merger.changed = false;
    merger.keepsOwnFields = true;
    merger.absorbRecords(root, SchemaShapes.exact(latest), false);
    return merger.changed ? root.build() : null;
  }

  private MutableSchema holdValue(@Nullable Schema base, AvroShape shape) {
    MutableSchema root = base == null ? adopt(shape) : absorb(copy(base), shape, false, false);
    variants.forEach(this::removeWhatHasNoValue);
    variants.stream()
        .flatMap(RecordVariant::droppedAlongside)
        .distinct()
        .forEach(this::removeWhatHasNoValue);
    return root;
  }

  /** The first writer's schema, widened to hold the values of the others. */
  static Schema ofWriters(List<Schema> writers) {
    AvroSchemaMerger merger = new AvroSchemaMerger(List.of(), true);
    MutableSchema root = merger.copy(writers.get(0));
    for (Schema writer : writers.subList(1, writers.size())) {
      root = merger.absorb(root, SchemaShapes.exact(writer), true, false);
    }
    return root.build();
  }

  private MutableSchema copy(Schema schema) {
    MutableSchema known = SchemaTypes.isNamed(schema) ? named.get(schema.getFullName()) : null;
    if (known != null) {
      known.shared = true;
      return known.model == schema || !done.add(new IdentityKey(known, schema))
          ? known
          : deepen(known, SchemaShapes.exact(schema), true);
    }
    MutableSchema merged = start(schema);
    switch (schema.getType()) {
      case RECORD -> schema.getFields().forEach(field -> merged.add(field, copy(field.schema())));
      case UNION -> schema.getTypes().forEach(branch -> merged.parts.add(copy(branch)));
      case ARRAY -> merged.parts.add(copy(schema.getElementType()));
      case MAP -> merged.parts.add(copy(schema.getValueType()));
      default -> {}
    }
    return merged;
  }

  private MutableSchema start(Schema model) {
    MutableSchema merged = new MutableSchema(model);
    if (SchemaTypes.isNamed(model)) {
      named.put(model.getFullName(), merged);
    }
    return merged;
  }

  /** The type for a shape that nothing in the base corresponds to. */
  private MutableSchema adopt(AvroShape shape) {
    if (shape instanceof AvroUnion || SchemaResolution.isFallback(shape)) {
      MutableSchema union = absorb(MutableSchema.union(List.of()), shape, false, false);
      return shape instanceof AvroUnion || union.parts.size() != 1 ? union : union.parts.get(0);
    }
    if (shape instanceof AvroArray || shape instanceof AvroMap) {
      MutableSchema merged = start(shape.schema());
      merged.parts.add(adopt(inner(shape)));
      return merged;
    }
    if (!(shape instanceof AvroRecord record)) {
      return copy(shape.schema());
    }
    MutableSchema known = byType.get(new IdentityKey(record.token()));
    if (known != null) {
      return known;
    }
    RecordVariant source =
        variantsOf(record).stream()
            .filter(each -> each.carried() != null || each.shape().extended != null)
            .findFirst()
            .orElse(null);
    CarriedFields carried = source == null ? null : source.carried();
    if (source != null && !source.isRetypedAs(record)) {
      return deepen(copy(source.writtenAs()), record, false);
    }
    known =
        record.extended != null
            ? copy(record.extended.wire())
            : named.get(record.schema().getFullName());
    return deepen(
        known != null ? known : carried != null ? retype(record, carried) : start(record.schema()),
        record,
        false);
  }

  /** A value of another type takes that type's name, and leaves behind the fields it dropped. */
  private MutableSchema retype(AvroRecord shape, CarriedFields carried) {
    MutableSchema merged = start(shape.schema());
    byType.put(new IdentityKey(shape.token()), merged);
    AvroLayout layout = carried.layout;
    @Nullable AvroMember[] members = layout.membersIn(shape);
    for (int i = 0; i < layout.readers.length; i++) {
      Field field = layout.wire.getFields().get(i);
      AvroMember was = layout.readers[i];
      AvroMember is = members[i];
      if (was == null ? is == null : is != null && keepsType(was.shape(), is.shape())) {
        merged.add(
            is == null || is.name().equals(field.name()) ? field : is.field(),
            copy(field.schema()));
      } else if (is != null) {
        merged.add(is.field(), adopt(is.shape()));
      }
    }
    return merged;
  }

  /** An enum keeps its writer's symbols in another record type, if it is still the same enum. */
  private static boolean keepsType(AvroShape was, AvroShape is) {
    return was.schema().equals(is.schema())
        || (isEnum(was) && isEnum(is) && was.enumNames().equals(is.enumNames()));
  }

  private static boolean isEnum(AvroShape shape) {
    return shape.alternatives().stream()
        .allMatch(
            each ->
                each.isNull()
                    || each instanceof AvroEnum
                    || (each instanceof AvroArray list && isEnum(list.element())));
  }

  private List<RecordVariant> variantsOf(AvroRecord shape) {
    return variants.stream()
        .filter(each -> SchemaTypes.sameName(each.shape().schema(), shape.schema()))
        .toList();
  }

  private static AvroShape inner(AvroShape shape) {
    return shape instanceof AvroArray list ? list.element() : ((AvroMap) shape).value();
  }

  private MutableSchema absorbNested(MutableSchema merged, AvroShape shape, boolean written) {
    return absorb(
        merged,
        shape,
        written,
        SchemaResolution.mayRename(MutableSchema.models(merged.branches()), shape));
  }

  /**
   * Widens a type until it holds the shape.
   *
   * @param written whether the shape is that of another writer's schema, and not of the value
   */
  private MutableSchema absorb(
      MutableSchema merged, AvroShape shape, boolean written, boolean mayRename) {
    List<MutableSchema> branches = new ArrayList<>(merged.branches());
    for (AvroShape alternative : shape.alternatives()) {
      if (alternative instanceof AvroRecord record && record.isFallback) {
        for (RecordVariant each : variantsOf(record)) {
          if (each.carried() != null) {
            AvroShape unknown = each.carried().layout.exact.shape();
            absorbBranch(branches, unknown, unknown, true, false);
          }
        }
      } else {
        absorbBranch(branches, alternative, shape, written, mayRename);
      }
    }
    return branches.size() == 1 && !merged.model.isUnion()
        ? branches.get(0)
        : MutableSchema.union(branches);
  }

  private void absorbBranch(
      List<MutableSchema> branches,
      AvroShape alternative,
      AvroShape all,
      boolean written,
      boolean mayRename) {
    int index = SchemaResolution.branch(alternative, MutableSchema.models(branches), mayRename);
    Schema own = alternative.schema();
    if (index >= 0 && !(alternative instanceof AvroScalar)) {
      deepen(branches.get(index), alternative, written);
      return;
    }
    if (index >= 0) {
      Schema there = branches.get(index).model;
      boolean isText = ((AvroScalar) alternative).codecFor(there) instanceof LogicalCodec.Text;
      Schema wider = isText ? there : ScalarWidening.of(there, own, written);
      // A branch that another alternative reads must stay as it is.
      boolean taken =
          wider.getType() != there.getType()
              && SchemaResolution.reader(there, all, mayRename) != alternative;
      if (!taken && !(exact && ScalarWidening.losesDigits(own, there))) {
        branches.set(index, wider == there ? branches.get(index) : copy(wider));
        changed |= wider != there;
        return;
      }
    }
    if (branches.stream().noneMatch(branch -> SchemaTypes.sameName(branch.model, own))) {
      MutableSchema added = written ? copy(own) : adopt(alternative);
      if (branches.stream().noneMatch(branch -> branch == added)) {
        branches.add(added);
        changed = true;
      }
    }
  }

  /** Widens what is inside a type of the shape's own kind. */
  private MutableSchema deepen(MutableSchema merged, AvroShape shape, boolean written) {
    if (merged.model.getType() != shape.schema().getType()
        || !done.add(new IdentityKey(merged, shape))) {
      return merged;
    }
    if (shape instanceof AvroEnum) {
      changed |= merged.addSymbols(shape.schema());
    } else if (shape instanceof AvroRecord record) {
      if (written) {
        addWritersMembers(merged, record.members(), Map.of());
      } else {
        addOwnMembers(merged, record);
        byType.putIfAbsent(new IdentityKey(record.token()), merged);
        variantsOf(record).forEach(each -> addVariant(merged, record, each));
      }
    } else if (!(shape instanceof AvroScalar)) {
      merged.parts.set(0, absorbNested(merged.parts.get(0), inner(shape), written));
    }
    return merged;
  }

  private void addVariant(MutableSchema merged, AvroRecord declared, RecordVariant each) {
    if (!each.shape().isSameType(declared)) {
      deepen(merged, each.shape(), false);
    }
    Schema wire = each.writtenAs();
    if (wire != merged.model
        && wire != each.shape().schema()
        && wire.getType() == Schema.Type.RECORD
        && done.add(new IdentityKey(merged, wire))) {
      addWritersMembers(merged, each.writersMembers(), each.ownNames());
    }
  }

  private void addOwnMembers(MutableSchema merged, AvroRecord record) {
    List<AvroMember> members = record.knownMembers();
    int[] partners = SchemaResolution.fields(record, merged.fields);
    for (int i = 0; i < members.size(); i++) {
      AvroMember member = members.get(i);
      int at = partners[i] >= 0 ? partners[i] : merged.indexOf(member.name());
      // With a second field of its old name, the writer's own version could not read the output.
      if (at >= 0 || SchemaTypes.renamedFrom(merged.model, member.name()) == null) {
        merged.supply(place(merged, at, member, false), member.field());
      }
    }
  }

  /** A field that the value's own type has, under the given name, goes where that member goes. */
  private void addWritersMembers(
      MutableSchema merged, List<AvroMember> members, Map<String, String> own) {
    List<FieldName> names = new ArrayList<>();
    for (AvroMember member : members) {
      String supplied = merged.supplied.get(own.getOrDefault(member.name(), ""));
      names.add(
          supplied != null ? new FieldName(supplied) : SchemaTypes.nameOf(member.field(), null));
    }
    int[] partners = FieldName.pair(names, SchemaTypes.names(merged.fields), false);
    Set<Integer> shared = new HashSet<>();
    for (int i = 0; i < partners.length; i++) {
      String name = members.get(i).name();
      int at =
          partners[i] >= 0 ? partners[i] : merged.indexOf(merged.supplied.getOrDefault(name, name));
      shared.add(at);
      place(merged, at, members.get(i), true);
    }
    // Versions that differ by a field without a default must still fit in one aggregate.
    for (int i = 0; i < merged.fields.size(); i++) {
      changed |= !shared.contains(i) && merged.makeOptional(i);
    }
  }

  /** Widens the field at that index to hold the member or, for -1, adds one. */
  private int place(MutableSchema merged, int at, AvroMember member, boolean written) {
    if (at < 0) {
      return addMember(merged, member, written);
    }
    MutableSchema type = merged.parts.get(at);
    if (keepsOwnFields && merged.supplied.containsKey(merged.fields.get(at).name())) {
      absorbRecords(type, member.shape(), true);
    } else {
      merged.parts.set(at, absorbNested(type, member.shape(), written));
    }
    return at;
  }

  /** Widens only the records within a type, by those of another writer's. */
  private void absorbRecords(MutableSchema type, AvroShape written, boolean isNested) {
    List<Schema> branches = MutableSchema.models(type.branches());
    boolean mayRename = isNested && SchemaResolution.mayRename(branches, written);
    for (AvroShape alternative : written.alternatives()) {
      int index =
          alternative.holdsRecords()
              ? SchemaResolution.branch(alternative, branches, mayRename)
              : -1;
      if (index >= 0 && alternative instanceof AvroRecord) {
        deepen(type.branches().get(index), alternative, true);
      } else if (index >= 0) {
        absorbRecords(type.branches().get(index).parts.get(0), inner(alternative), true);
      }
    }
  }

  private int addMember(MutableSchema merged, AvroMember member, boolean written) {
    MutableSchema type = written ? copy(member.field().schema()) : adopt(member.shape());
    // A recursive type may have added the field meanwhile.
    if (merged.indexOf(member.name()) < 0) {
      merged.add(member.field(), type);
      changed = true;
      addsFields = true;
    }
    return merged.indexOf(member.name());
  }

  /** A field that was removed or dropped, and has no default to take its place, must go. */
  private void removeWhatHasNoValue(RecordVariant each) {
    CarriedFields carried = each.carried();
    MutableSchema merged =
        carried == null
            ? null
            : each.shape().isFallback
                ? named.get(carried.layout.wire.getFullName())
                : byType.get(new IdentityKey(each.shape().token()));
    if (merged != null) {
      changed |=
          merged.doWithout(
              each.withoutValue(),
              variantsOf(each.shape()).stream().anyMatch(other -> !other.equals(each))
                  || (merged.shared && isInUnknownFields(merged.model)));
    }
  }

  /** Records within unknown fields are no variants, but they keep all their fields too. */
  private boolean isInUnknownFields(Schema record) {
    return variants.stream()
        .flatMap(each -> Stream.ofNullable(each.carried()))
        .flatMap(
            carried ->
                carried.layout.isFallback()
                    ? carried.layout.fields().stream()
                    : carried.layout.unknown.stream()
                        .filter(field -> !carried.hidden.contains(field.name())))
        .flatMap(field -> SchemaTypes.within(field.schema()).stream())
        .anyMatch(type -> SchemaTypes.sameName(type, record));
  }
}
