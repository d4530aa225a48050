package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.schema.FieldName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/**
 * Makes the schema that holds a value and all that it carries: the writer's order, names, docs and
 * defaults, plus the fields, symbols, branches and promotions that the reader or other writers add.
 * Each named type is merged once, wherever it is used.
 */
final class Merger {
  /** The schema is the base itself if that needed no change. */
  record Merged(Schema schema, boolean addsFields) {}

  private final List<Held> held;

  /** Whether a long that was read as a float keeps a branch of its own, so as to lose no digits. */
  private final boolean exact;

  private final Map<String, Sketch> named = new HashMap<>();
  private final Map<Key, Sketch> byType = new HashMap<>();
  private final Set<Key> done = new HashSet<>();
  private boolean changed;
  private boolean addsFields;

  private Merger(Collection<Held> held, boolean exact) {
    this.held = held.stream().sorted(Held.WIDEST_FIRST).toList();
    this.exact = exact;
  }

  /** The base is the writer's schema, or null if the value is fresh or of another type. */
  static Merged merge(@Nullable Schema base, Shape shape, Collection<Held> held, boolean exact) {
    Merger merger = new Merger(held, exact);
    Sketch root =
        base == null ? merger.adopt(shape) : merger.absorb(merger.copy(base), shape, false, false);
    merger.held.forEach(merger::removeWhatHasNoValue);
    merger.held.stream()
        .flatMap(Held::droppedAlongside)
        .distinct()
        .forEach(merger::removeWhatHasNoValue);
    return new Merged(base == null || merger.changed ? root.build() : base, merger.addsFields);
  }

  /** The first writer's schema, widened to hold the values of the others. */
  static Schema ofWriters(List<Schema> writers) {
    Merger merger = new Merger(List.of(), true);
    Sketch root = merger.copy(writers.get(0));
    for (Schema writer : writers.subList(1, writers.size())) {
      root = merger.absorb(root, SchemaShapes.exact(writer), true, false);
    }
    return root.build();
  }

  private Sketch copy(Schema schema) {
    Sketch known = Pairing.isNamed(schema) ? named.get(schema.getFullName()) : null;
    if (known != null) {
      known.shared = true;
      return known.model == schema || !done.add(new Key(known, schema))
          ? known
          : deepen(known, SchemaShapes.exact(schema), true);
    }
    Sketch sketch = start(schema);
    switch (schema.getType()) {
      case RECORD -> schema.getFields().forEach(field -> sketch.add(field, copy(field.schema())));
      case UNION -> schema.getTypes().forEach(branch -> sketch.parts.add(copy(branch)));
      case ARRAY -> sketch.parts.add(copy(schema.getElementType()));
      case MAP -> sketch.parts.add(copy(schema.getValueType()));
      default -> {}
    }
    return sketch;
  }

  private Sketch start(Schema model) {
    Sketch sketch = new Sketch(model);
    if (Pairing.isNamed(model)) {
      named.put(model.getFullName(), sketch);
    }
    return sketch;
  }

  /** A sketch for a shape that nothing in the base corresponds to. */
  private Sketch adopt(Shape shape) {
    if (shape instanceof Shape.Choice || Pairing.isCatchAll(shape)) {
      Sketch union = absorb(Sketch.union(List.of()), shape, false, false);
      return shape instanceof Shape.Choice || union.parts.size() != 1 ? union : union.parts.get(0);
    }
    if (shape instanceof Shape.Sequence || shape instanceof Shape.Dictionary) {
      Sketch sketch = start(shape.schema());
      sketch.parts.add(adopt(inner(shape)));
      return sketch;
    }
    if (!(shape instanceof RecordShape record)) {
      return copy(shape.schema());
    }
    Sketch known = byType.get(new Key(record.token()));
    if (known != null) {
      return known;
    }
    Held source =
        heldAs(record).stream()
            .filter(each -> each.cargo() != null || each.shape().lineage != null)
            .findFirst()
            .orElse(null);
    Cargo cargo = source == null ? null : source.cargo();
    if (source != null && !source.isRetypedAs(record)) {
      return deepen(copy(source.writtenAs()), record, false);
    }
    known =
        record.lineage != null
            ? copy(record.lineage.wire())
            : named.get(record.schema().getFullName());
    return deepen(
        known != null ? known : cargo != null ? retype(record, cargo) : start(record.schema()),
        record,
        false);
  }

  /** A value of another type takes that type's name, and leaves behind the fields it dropped. */
  private Sketch retype(RecordShape shape, Cargo cargo) {
    Sketch sketch = start(shape.schema());
    byType.put(new Key(shape.token()), sketch);
    Layout layout = cargo.layout;
    @Nullable Member[] members = layout.membersIn(shape);
    for (int i = 0; i < layout.readers.length; i++) {
      Field field = layout.wire.getFields().get(i);
      Member was = layout.readers[i];
      Member is = members[i];
      if (was == null ? is == null : is != null && keepsType(was.shape(), is.shape())) {
        sketch.add(
            is == null || is.name().equals(field.name()) ? field : is.field(),
            copy(field.schema()));
      } else if (is != null) {
        sketch.add(is.field(), adopt(is.shape()));
      }
    }
    return sketch;
  }

  /** An enum keeps its writer's symbols whichever Java enum holds it now. */
  private static boolean keepsType(Shape was, Shape is) {
    return was.schema().equals(is.schema()) || (isEnum(was) && isEnum(is));
  }

  private static boolean isEnum(Shape shape) {
    return shape.alternatives().stream()
        .allMatch(
            each ->
                each.isNull()
                    || each instanceof Shape.Symbols
                    || (each instanceof Shape.Sequence list && isEnum(list.element())));
  }

  private List<Held> heldAs(RecordShape shape) {
    return held.stream()
        .filter(each -> Pairing.sameName(each.shape().schema(), shape.schema()))
        .toList();
  }

  private static Shape inner(Shape shape) {
    return shape instanceof Shape.Sequence list
        ? list.element()
        : ((Shape.Dictionary) shape).value();
  }

  private Sketch absorbNested(Sketch sketch, Shape shape, boolean written) {
    return absorb(
        sketch, shape, written, Pairing.mayRename(Sketch.models(sketch.branches()), shape));
  }

  /**
   * Widens a sketch until it holds the shape.
   *
   * @param written whether the shape is that of another writer's schema, and not of the value
   */
  private Sketch absorb(Sketch sketch, Shape shape, boolean written, boolean mayRename) {
    List<Sketch> branches = new ArrayList<>(sketch.branches());
    for (Shape alternative : shape.alternatives()) {
      if (alternative instanceof RecordShape record && record.catchAll) {
        for (Held each : heldAs(record)) {
          if (each.cargo() != null) {
            Shape unknown = each.cargo().layout.exact.shape();
            absorbBranch(branches, unknown, unknown, true, false);
          }
        }
      } else {
        absorbBranch(branches, alternative, shape, written, mayRename);
      }
    }
    return branches.size() == 1 && !sketch.model.isUnion()
        ? branches.get(0)
        : Sketch.union(branches);
  }

  private void absorbBranch(
      List<Sketch> branches, Shape alternative, Shape all, boolean written, boolean mayRename) {
    int index = Pairing.branch(alternative, Sketch.models(branches), mayRename);
    Schema own = alternative.schema();
    if (index >= 0 && !(alternative instanceof Shape.Scalar)) {
      deepen(branches.get(index), alternative, written);
      return;
    }
    if (index >= 0) {
      Schema there = branches.get(index).model;
      Schema wider = Widening.of(there, own, written);
      // A branch that another alternative reads must stay as it is.
      boolean taken =
          wider.getType() != there.getType()
              && Pairing.reader(there, all, mayRename) != alternative;
      if (!taken && !(exact && Widening.losesDigits(own, there))) {
        branches.set(index, wider == there ? branches.get(index) : copy(wider));
        changed |= wider != there;
        return;
      }
    }
    if (branches.stream().noneMatch(branch -> Pairing.sameName(branch.model, own))) {
      Sketch added = written ? copy(own) : adopt(alternative);
      if (branches.stream().noneMatch(branch -> branch == added)) {
        branches.add(added);
        changed = true;
      }
    }
  }

  /** Widens what is inside a sketch of the shape's own kind. */
  private Sketch deepen(Sketch sketch, Shape shape, boolean written) {
    if (sketch.model.getType() != shape.schema().getType() || !done.add(new Key(sketch, shape))) {
      return sketch;
    }
    if (shape instanceof Shape.Symbols) {
      changed |= sketch.addSymbols(shape.schema());
    } else if (shape instanceof RecordShape record) {
      if (written) {
        addWritersMembers(sketch, record.members(), Map.of());
      } else {
        addOwnMembers(sketch, record);
        byType.putIfAbsent(new Key(record.token()), sketch);
        heldAs(record).forEach(each -> addHeld(sketch, record, each));
      }
    } else if (!(shape instanceof Shape.Scalar)) {
      sketch.parts.set(0, absorbNested(sketch.parts.get(0), inner(shape), written));
    }
    return sketch;
  }

  private void addHeld(Sketch sketch, RecordShape declared, Held each) {
    if (!each.shape().isSameType(declared)) {
      deepen(sketch, each.shape(), false);
    }
    Schema wire = each.writtenAs();
    if (wire != sketch.model
        && wire != each.shape().schema()
        && wire.getType() == Schema.Type.RECORD
        && done.add(new Key(sketch, wire))) {
      addWritersMembers(sketch, each.writersMembers(), each.ownNames());
    }
  }

  private void addOwnMembers(Sketch sketch, RecordShape record) {
    List<Member> members = record.knownMembers();
    int[] partners = Pairing.fields(record, sketch.fields);
    for (int i = 0; i < members.size(); i++) {
      Member member = members.get(i);
      int at = partners[i] >= 0 ? partners[i] : sketch.indexOf(member.name());
      sketch.supply(place(sketch, at, member, false), member.field());
    }
  }

  /** A field that the value's own type has, under the given name, goes where that member goes. */
  private void addWritersMembers(Sketch sketch, List<Member> members, Map<String, String> own) {
    List<FieldName> names = new ArrayList<>();
    for (Member member : members) {
      String supplied = sketch.supplied.get(own.getOrDefault(member.name(), ""));
      names.add(supplied != null ? new FieldName(supplied) : Pairing.nameOf(member.field(), null));
    }
    int[] partners = FieldName.pair(names, Pairing.names(sketch.fields), false);
    Set<Integer> shared = new HashSet<>();
    for (int i = 0; i < partners.length; i++) {
      String name = members.get(i).name();
      int at =
          partners[i] >= 0 ? partners[i] : sketch.indexOf(sketch.supplied.getOrDefault(name, name));
      shared.add(at);
      place(sketch, at, members.get(i), true);
    }
    // Versions that differ by a field without a default must still fit in one aggregate.
    for (int i = 0; i < sketch.fields.size(); i++) {
      changed |= !shared.contains(i) && sketch.makeOptional(i);
    }
  }

  /** Widens the field at that index to hold the member or, for -1, adds one. */
  private int place(Sketch sketch, int at, Member member, boolean written) {
    if (at < 0) {
      return addMember(sketch, member, written);
    }
    sketch.parts.set(at, absorbNested(sketch.parts.get(at), member.shape(), written));
    return at;
  }

  private int addMember(Sketch sketch, Member member, boolean written) {
    Sketch type = written ? copy(member.field().schema()) : adopt(member.shape());
    // A recursive type may have added the field meanwhile.
    if (sketch.indexOf(member.name()) < 0) {
      sketch.add(member.field(), type);
      changed = true;
      addsFields = true;
    }
    return sketch.indexOf(member.name());
  }

  /** A field that was removed or dropped, and has no default to take its place, must go. */
  private void removeWhatHasNoValue(Held each) {
    Cargo cargo = each.cargo();
    Sketch sketch =
        cargo == null
            ? null
            : each.shape().catchAll
                ? named.get(cargo.layout.wire.getFullName())
                : byType.get(new Key(each.shape().token()));
    if (sketch != null) {
      changed |=
          sketch.doWithout(
              each.withoutValue(),
              heldAs(each.shape()).stream().anyMatch(other -> !other.equals(each)));
    }
  }
}
