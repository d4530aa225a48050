package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.schema.FieldName;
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
final class Placement {
  /** A member of the value or, if {@code carried}, of the writer's exact record. */
  record Value(Member member, FieldName name, boolean carried) {}

  sealed interface Step {}

  record Put(Value value, Field target) implements Step {}

  /** Copies a run of unknown fields as bytes. */
  record Copy(int run) implements Step {}

  /** The value has nothing for this field, so it takes its default. */
  record Fill(Field target) implements Step {}

  /** The target has no field for this value, which therefore must equal its default. */
  record Unplaced(Value value) implements Step {}

  private Placement() {}

  static List<Step> of(RecordShape shape, @Nullable Cargo cargo, Schema target) {
    List<Value> values = values(shape, cargo);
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
      int run =
          cargo == null || value == null || !value.carried()
              ? -1
              : wholeRun(cargo, byPosition, fields, at, value);
      if (cargo != null && run >= 0) {
        steps.add(new Copy(run));
        at += cargo.layout.runs.get(run).to() - cargo.layout.runs.get(run).from();
      } else {
        steps.add(value == null ? new Fill(fields.get(at)) : new Put(value, fields.get(at)));
        at++;
      }
    }
    return steps;
  }

  private static int[] pair(RecordShape shape, List<Value> values, List<Field> fields) {
    List<FieldName> targets = Pairing.names(fields);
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
            .filter(i -> partners[i] < 0 && !values.get(i).carried())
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
  private static List<Value> values(RecordShape shape, @Nullable Cargo cargo) {
    if (cargo == null) {
      return shape.members().stream().map(member -> own(member, null)).toList();
    }
    Layout layout = cargo.layout;
    @Nullable Member[] members = layout.membersIn(shape);
    Map<Member, Field> written = new IdentityHashMap<>();
    layout.fields().forEach(field -> written.put(members[field.pos()], field));
    List<Value> values = new ArrayList<>();
    int knownCount = shape.knownMembers().size();
    for (Member member : shape.members()) {
      Field field = written.get(member);
      Member reader = field == null ? null : layout.readers[field.pos()];
      Shape withUnit = reader == null ? null : layout.withUnits.get(reader.name());
      Shape content =
          withUnit != null && withUnit.schema().equals(member.shape().schema())
              ? withUnit
              : member.shape();
      // A generic record that was looked at has its unknown fields as members.
      boolean isUnknown = member.field().pos() >= knownCount;
      if (isUnknown) {
        content = Cargo.prune(content, Names.below(cargo.hidden, member.name()));
      }
      if (!isUnknown || !cargo.hidden.contains(member.name())) {
        values.add(own(new Member(member.field(), content, member.accessor()), field));
      }
    }
    if (!layout.unknown.isEmpty()) {
      for (Member member : ((RecordShape) cargo.shape()).members()) {
        int at = member.field().pos();
        if (layout.readers[at] == null && members[at] == null) {
          values.add(new Value(member, Pairing.nameOf(member.field(), null), true));
        }
      }
    }
    return values;
  }

  private static Value own(Member member, @Nullable Field written) {
    return new Value(member, Pairing.nameOf(member.field(), written), false);
  }

  /** The run that begins here and that the target has unbroken and encoded alike, or -1. */
  private static int wholeRun(
      Cargo cargo, @Nullable Value[] byPosition, List<Field> fields, int at, Value first) {
    int from = first.member().field().pos();
    List<Layout.Run> runs = cargo.layout.runs;
    int index = 0;
    while (index < runs.size() && runs.get(index).from() != from) {
      index++;
    }
    if (index == runs.size() || cargo.state == Cargo.State.DECODED) {
      return -1;
    }
    for (int i = 0; i < runs.get(index).to() - from; i++) {
      Value value = at + i < byPosition.length ? byPosition[at + i] : null;
      if (value == null || !value.carried()) {
        return -1;
      }
      Field field = value.member().field();
      if (field.pos() != from + i
          || !Names.below(cargo.hidden, field.name()).isEmpty()
          || !Pairing.sameEncoding(field.schema(), fields.get(at + i).schema())) {
        return -1;
      }
    }
    return index;
  }
}
