package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A kind of record in a value, and what it was read from, if anything. */
record Held(RecordShape shape, @Nullable Cargo cargo) {
  /** One order whatever the value's, or each would give a merged schema of its own. */
  static final Comparator<Held> WIDEST_FIRST =
      Comparator.comparing((Held each) -> -each.writtenAs().toString().length())
          .thenComparing(each -> each.writtenAs().toString());

  static Held of(RecordShape shape, @Nullable Span span) {
    Cargo cargo = span == null ? null : span.cargo();
    return new Held(
        shape,
        cargo == null || cargo.state == Cargo.State.AS_READ
            ? cargo
            : cargo.layout.cargo(cargo.hidden, Cargo.State.AS_READ));
  }

  /**
   * For each type that was read along with it and that drops: a record with all of that removed.
   */
  Stream<Held> droppedAlongside() {
    return (cargo == null ? Stream.<Layout>empty() : cargo.layout.dropping.stream())
        .map(
            layout -> {
              Set<String> names =
                  layout.unknown.stream().map(Schema.Field::name).collect(Collectors.toSet());
              return new Held(Layouts.shapeOf(layout), layout.cargo(names, Cargo.State.AS_READ));
            });
  }

  /** Its writer's schema, or its own if it has no writer. */
  Schema writtenAs() {
    View.Lineage lineage = shape.lineage;
    return cargo != null ? cargo.layout.wire : lineage != null ? lineage.wire() : shape.schema();
  }

  /** Whether it was read into a type of another name than this one's. */
  boolean isRetypedAs(RecordShape type) {
    return cargo != null
        && !type.schema().getName().equals(Layouts.shapeOf(cargo.layout).schema().getName());
  }

  /** Its writer's fields. Into another type it takes only those that neither type knows. */
  List<Member> writersMembers() {
    if (cargo == null) {
      return ((RecordShape) SchemaShapes.exact(writtenAs())).members();
    }
    Layout layout = cargo.layout;
    List<Member> all = ((RecordShape) layout.exact.shape()).members();
    @Nullable Member[] own = layout.membersIn(shape);
    return isRetypedAs(shape)
        ? all.stream()
            .filter(each -> layout.readers[each.field().pos()] == null)
            .filter(each -> own[each.field().pos()] == null)
            .toList()
        : all;
  }

  /** For the name of each of its writer's fields that its own type has, the name there. */
  Map<String, String> ownNames() {
    Map<String, String> names = new HashMap<>();
    if (cargo != null) {
      @Nullable Member[] own = cargo.layout.membersIn(shape);
      for (Schema.Field field : cargo.layout.fields()) {
        Member member = own[field.pos()];
        if (member != null) {
          names.put(field.name(), member.name());
        }
      }
    }
    return names;
  }

  /** The paths that were removed, and the fields that were read and that its type has dropped. */
  Set<String> withoutValue() {
    if (cargo == null) {
      return Set.of();
    }
    Set<String> paths = new HashSet<>(cargo.hidden);
    Set<String> kept = ownNames().keySet();
    for (Schema.Field field : cargo.layout.fields()) {
      if (cargo.layout.readers[field.pos()] != null && !kept.contains(field.name())) {
        paths.add(field.name());
      }
    }
    return paths;
  }
}
