package dev.carryover.avro.merge;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.ExtendedSchema;
import dev.carryover.avro.bind.SchemaShapes;
import dev.carryover.avro.read.AvroLayout;
import dev.carryover.avro.read.AvroLayouts;
import dev.carryover.avro.read.AvroSpan;
import dev.carryover.avro.read.CarriedFields;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A record type within a value, with what it carries. The output schema must hold each variant. */
public record RecordVariant(AvroRecord shape, @Nullable CarriedFields carried) {
  /** One order whatever the value's, or each would give a merged schema of its own. */
  static final Comparator<RecordVariant> WIDEST_FIRST =
      Comparator.comparing((RecordVariant each) -> -each.writtenAs().toString().length())
          .thenComparing(each -> each.writtenAs().toString());

  public static RecordVariant of(AvroRecord shape, @Nullable AvroSpan span) {
    return new RecordVariant(shape, span == null ? null : span.carried().forSchema());
  }

  /**
   * For each type that was read along with it and that drops: a record with all of that removed.
   */
  Stream<RecordVariant> droppedAlongside() {
    return (carried == null ? Stream.<AvroLayout>empty() : carried.layout.dropping.stream())
        .map(
            layout ->
                new RecordVariant(
                    AvroLayouts.shapeOf(layout),
                    layout.carried().hidingAll(layout.unknown.stream().map(Schema.Field::name))));
  }

  /** Its writer's schema, or its own if it has no writer. */
  Schema writtenAs() {
    ExtendedSchema extended = shape.extended;
    return carried != null
        ? carried.layout.wire
        : extended != null ? extended.wire() : shape.schema();
  }

  /** Whether it was read into a type of another name than this one's. */
  boolean isRetypedAs(AvroRecord type) {
    return carried != null
        && !type.schema().getName().equals(AvroLayouts.shapeOf(carried.layout).schema().getName());
  }

  /** Its writer's fields. Into another type it takes only those that neither type knows. */
  List<AvroMember> writersMembers() {
    if (carried == null) {
      return ((AvroRecord) SchemaShapes.exact(writtenAs())).members();
    }
    AvroLayout layout = carried.layout;
    List<AvroMember> all = ((AvroRecord) layout.exact.shape()).members();
    @Nullable AvroMember[] own = layout.membersIn(shape);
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
    if (carried != null) {
      @Nullable AvroMember[] own = carried.layout.membersIn(shape);
      for (Schema.Field field : carried.layout.fields()) {
        AvroMember member = own[field.pos()];
        if (member != null) {
          names.put(field.name(), member.name());
        }
      }
    }
    return names;
  }

  /** The paths that were removed, and the fields that were read and that its type has dropped. */
  Set<String> withoutValue() {
    if (carried == null) {
      return Set.of();
    }
    Set<String> paths = new HashSet<>(carried.hidden);
    paths.addAll(carried.removedPaths);
    Set<String> kept = ownNames().keySet();
    for (Schema.Field field : carried.layout.fields()) {
      if (carried.layout.readers[field.pos()] != null && !kept.contains(field.name())) {
        paths.add(field.name());
      }
    }
    return paths;
  }

  // Written out, because linking the generated ones delays a JVM's first record.
  @Override
  public boolean equals(Object other) {
    return other instanceof RecordVariant that
        && shape == that.shape
        && Objects.equals(carried, that.carried);
  }

  @Override
  public int hashCode() {
    return 31 * shape.hashCode() + Objects.hashCode(carried);
  }
}
