package dev.carryover.avro.write;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.read.AvroLayout;
import dev.carryover.avro.read.CarriedFields;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/** Decides where each field of an output record comes from. */
final class FieldPlacement {
  /** A member of the value or, if {@code isCarried}, of the writer's exact record. */
  record Value(AvroMember member, FieldName name, boolean isCarried) {}

  sealed interface Step {
    /** The field's name for a fault's path, or an empty one. */
    default String name() {
      if (this instanceof Put put) {
        return put.value.member.name();
      }
      return this instanceof Fill fill
          ? fill.target.name()
          : this instanceof Unplaced unplaced ? unplaced.value.member.name() : "";
    }
  }

  record Put(Value value, Field target) implements Step {}

  /** Copies a run of unknown fields as bytes, or the part of one that lies between removed ones. */
  record Copy(AvroLayout layout, int run, AvroLayout.Run fields) implements Step {}

  /** The value has nothing for this field, so it takes its default. */
  record Fill(Field target) implements Step {}

  /** The target has no field for this value, which therefore must equal its default. */
  record Unplaced(Value value) implements Step {}

  private FieldPlacement() {}

  static List<Step> of(AvroRecord shape, @Nullable CarriedFields carried, Schema target) {
    List<Value> values = values(shape, carried);
    List<Field> fields = target.getFields();
    int[] partners = pair(shape, values, fields);
    List<Step> steps = new ArrayList<>();
    @Nullable Value[] byPosition = new Value[fields.size()];
    for (int i = 0; i < partners.length; i++) {
      if (partners[i] < 0) {
        steps.add(new Unplaced(values.get(i)));
      } else {
        byPosition[partners[i]] = values.get(i);
      }
    }
    for (int at = 0; at < fields.size(); ) {
      Value value = byPosition[at];
      Copy copy =
          carried == null || value == null || !value.isCarried()
              ? null
              : copyFrom(carried, byPosition, fields, at, value);
      if (copy != null) {
        steps.add(copy);
        at += copy.fields.to() - copy.fields.from();
      } else {
        steps.add(value == null ? new Fill(fields.get(at)) : new Put(value, fields.get(at)));
        at++;
      }
    }
    return steps;
  }

  private static int[] pair(AvroRecord shape, List<Value> values, List<Field> fields) {
    List<FieldName> targets = SchemaTypes.names(fields);
    int[] partners = FieldName.pair(values.stream().map(Value::name).toList(), targets, false);
    if (!shape.pairsAsJava()) {
      return partners;
    }
    // Only the type's own members may differ from their fields in spelling.
    Set<Integer> taken = Arrays.stream(partners).boxed().collect(Collectors.toSet());
    List<Integer> free =
        IntStream.range(0, fields.size()).filter(at -> !taken.contains(at)).boxed().toList();
    List<Integer> open =
        IntStream.range(0, values.size())
            .filter(i -> partners[i] < 0 && !values.get(i).isCarried())
            .boxed()
            .toList();
    int[] spelled =
        FieldName.pair(
            open.stream().map(i -> values.get(i).name()).toList(),
            free.stream().map(targets::get).toList(),
            true);
    for (int i = 0; i < spelled.length; i++) {
      partners[open.get(i)] = spelled[i] < 0 ? -1 : free.get(spelled[i]);
    }
    return partners;
  }

  /**
   * A field that the reading type knew is never carried, so one that was cleared stays so. Nor is
   * one that the record's own type has under any name, so that a mask replaces the real value.
   */
  private static List<Value> values(AvroRecord shape, @Nullable CarriedFields carried) {
    if (carried == null) {
      return shape.members().stream().map(member -> own(member, null)).toList();
    }
    AvroLayout layout = carried.layout;
    @Nullable AvroMember[] members = layout.membersIn(shape);
    Map<AvroMember, Field> written = new IdentityHashMap<>();
    layout.fields().forEach(field -> written.put(members[field.pos()], field));
    List<Value> values = new ArrayList<>();
    int knownCount = shape.knownMembers().size();
    for (AvroMember member : shape.members()) {
      Field field = written.get(member);
      AvroMember reader = field == null ? null : layout.readers[field.pos()];
      AvroShape withUnit = reader == null ? null : layout.withUnits.get(reader.name());
      AvroShape content =
          withUnit != null && withUnit.schema().equals(member.shape().schema())
              ? withUnit
              : member.shape();
      // A generic record that was looked at has its unknown fields as members.
      boolean isUnknown = member.field().pos() >= knownCount;
      if (isUnknown) {
        content = CarriedFields.prune(content, Names.below(carried.hidden, member.name()));
      }
      if (!isUnknown || !carried.hidden.contains(member.name())) {
        values.add(own(new AvroMember(member.field(), content, member.property()), field));
      }
    }
    if (!layout.unknown.isEmpty()) {
      for (AvroMember member : ((AvroRecord) carried.shape()).members()) {
        int at = member.field().pos();
        if (layout.readers[at] == null && members[at] == null) {
          values.add(new Value(member, SchemaTypes.nameOf(member.field(), null), true));
        }
      }
    }
    return values;
  }

  private static Value own(AvroMember member, @Nullable Field written) {
    return new Value(member, SchemaTypes.nameOf(member.field(), written), false);
  }

  /** The fields that begin here, if the target has them unbroken and encoded alike. */
  private static @Nullable Copy copyFrom(
      CarriedFields carried,
      @Nullable Value[] byPosition,
      List<Field> fields,
      int at,
      Value first) {
    int from = first.member().field().pos();
    AvroLayout layout = carried.layout;
    int index = 0;
    while (index < layout.runs.size() && layout.runs.get(index).to() <= from) {
      index++;
    }
    if (index == layout.runs.size() || carried.isDecoded) {
      return null;
    }
    AvroLayout.Run run = layout.runs.get(index);
    if (from != run.from() && !losesAny(carried, from - 1)) {
      return null;
    }
    int to = from;
    for (; to < run.to() && !losesAny(carried, to); to++) {
      int target = at + to - from;
      Value value = target < byPosition.length ? byPosition[target] : null;
      if (value == null
          || !value.isCarried()
          || value.member().field().pos() != to
          || !SchemaTypes.sameEncoding(
              value.member().field().schema(), fields.get(target).schema())) {
        return null;
      }
    }
    return to == from ? null : new Copy(layout, index, new AvroLayout.Run(from, to));
  }

  /** Whether the writer's field was removed, or a field within it. */
  private static boolean losesAny(CarriedFields carried, int position) {
    String name = carried.layout.fields().get(position).name();
    return carried.hidden.contains(name) || !Names.below(carried.hidden, name).isEmpty();
  }
}
