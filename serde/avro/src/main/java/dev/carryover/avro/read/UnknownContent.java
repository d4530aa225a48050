package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.FieldName;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Looks into what a span carries. Nothing here is needed for a plain republish. */
final class UnknownContent {
  private UnknownContent() {}

  static Set<String> names(CarriedFields carried) {
    Set<String> names = new LinkedHashSet<>();
    if (isUnknownBranchWithoutFields(carried.layout)) {
      names.add(carried.layout.wire.getName());
    }
    visible(carried).forEach(field -> names.add(field.name()));
    return Collections.unmodifiableSet(names);
  }

  static Map<String, ?> content(AvroSpan span) {
    Map<String, Object> content = new LinkedHashMap<>();
    List<Field> fields = visible(span.carried());
    if (span.layout.isFallback()) {
      content.put("(type)", span.layout.wire.getFullName());
    }
    if (isUnknownBranchWithoutFields(span.layout)) {
      content.put("(value)", new ByContent(span.exact()));
    } else if (!fields.isEmpty()) {
      IndexedRecord exact = (IndexedRecord) Objects.requireNonNull(span.exact());
      fields.forEach(field -> content.put(field.name(), new ByContent(exact.get(field.pos()))));
    }
    span.carried().hidden.stream()
        .filter(path -> content.containsKey(path.split("\\.", 2)[0]))
        .forEach(path -> content.put(path, "(removed)"));
    List<String> symbols = ValueRestorer.unknownSymbols(span);
    if (!symbols.isEmpty()) {
      content.put("(symbols)", symbols);
    }
    return content;
  }

  private static boolean isUnknownBranchWithoutFields(AvroLayout layout) {
    return layout.isFallback() && layout.readers.length == 0;
  }

  private static List<Field> visible(CarriedFields carried) {
    return carried.layout.unknown.stream().filter(f -> !carried.hidden.contains(f.name())).toList();
  }

  /**
   * A path in the writer's own names: once for each union branch that has it, if any has.
   *
   * @param target the record whose names the path is in. If it has {@code mobile} with the alias
   *     {@code phone}, the path {@code mobile} leads to an older writer's {@code phone}
   */
  static Stream<String> pathsFor(AvroLayout layout, String path, Schema target) {
    List<String> steps = List.of(path.split("\\.", -1));
    return layout.isFallback()
        ? pathsIn(layout.wire, target, steps)
        : pathsIn(
            layout.unknown, target == layout.wire ? layout.unknown : target.getFields(), steps);
  }

  private static Stream<String> pathsIn(Schema written, Schema target, List<String> steps) {
    List<Schema> targets = SchemaTypes.recordsIn(target).toList();
    return SchemaTypes.recordsIn(written)
        .flatMap(
            record -> {
              List<Schema> alike =
                  targets.stream().filter(each -> SchemaTypes.sameName(each, record)).toList();
              return (alike.isEmpty() ? targets : alike)
                  .stream().flatMap(each -> pathsIn(record.getFields(), each.getFields(), steps));
            });
  }

  private static Stream<String> pathsIn(
      List<Field> written, List<Field> target, List<String> steps) {
    int named = FieldName.find(steps.get(0), SchemaTypes.names(target));
    int index =
        named < 0
            ? -1
            : FieldName.pair(SchemaTypes.names(target), SchemaTypes.names(written), false)[named];
    if (index < 0) {
      return Stream.empty();
    }
    Field field = written.get(index);
    return steps.size() == 1
        ? Stream.of(field.name())
        : pathsIn(field.schema(), target.get(named).schema(), steps.subList(1, steps.size()))
            .map(rest -> field.name() + "." + rest);
  }

  /** Whether each path is one of the record's own fields that has a default. */
  static boolean haveDefaults(AvroLayout layout, Set<String> paths) {
    return !layout.isFallback()
        && paths.stream()
            .map(layout.wire::getField)
            .allMatch(field -> field != null && field.hasDefaultValue());
  }

  static @Nullable String readAs(AvroLayout layout, String step) {
    BoundedCache<String, Integer> known = layout.fieldsByStep;
    if (known == null) {
      known = new BoundedCache<>();
      layout.fieldsByStep = known;
    }
    int index = known.get(step, name -> FieldName.find(name, SchemaTypes.names(layout.fields())));
    AvroMember member = index < 0 ? null : layout.readers[index];
    return member == null ? null : member.name();
  }
}
