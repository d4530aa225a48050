package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.schema.FieldName;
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
final class Unknowns {
  private Unknowns() {}

  static Set<String> names(Cargo cargo) {
    Set<String> names = new LinkedHashSet<>();
    if (isUnknownBranchWithoutFields(cargo.layout)) {
      names.add(cargo.layout.wire.getName());
    }
    visible(cargo).forEach(field -> names.add(field.name()));
    return Collections.unmodifiableSet(names);
  }

  static Map<String, ?> content(Span span) {
    Map<String, Object> content = new LinkedHashMap<>();
    List<Field> fields = visible(span.cargo());
    if (span.layout.isFallback()) {
      content.put("(type)", span.layout.wire.getFullName());
    }
    if (isUnknownBranchWithoutFields(span.layout)) {
      content.put("(value)", new Content(span.exact()));
    } else if (!fields.isEmpty()) {
      IndexedRecord exact = (IndexedRecord) Objects.requireNonNull(span.exact());
      fields.forEach(field -> content.put(field.name(), new Content(exact.get(field.pos()))));
    }
    span.cargo().hidden.stream()
        .filter(path -> content.containsKey(path.split("\\.", 2)[0]))
        .forEach(path -> content.put(path, "(removed)"));
    List<String> symbols = Restorer.unknownSymbols(span);
    if (!symbols.isEmpty()) {
      content.put("(symbols)", symbols);
    }
    return content;
  }

  private static boolean isUnknownBranchWithoutFields(Layout layout) {
    return layout.isFallback() && layout.readers.length == 0;
  }

  private static List<Field> visible(Cargo cargo) {
    return cargo.layout.unknown.stream().filter(f -> !cargo.hidden.contains(f.name())).toList();
  }

  /** The path in the writer's own names: once for each union branch that has it, if any has. */
  static List<String> pathsFor(Layout layout, String path) {
    List<String> steps = List.of(path.split("\\.", -1));
    return (layout.isFallback() ? pathsIn(layout.wire, steps) : pathsIn(layout.unknown, steps))
        .toList();
  }

  private static Stream<String> pathsIn(Schema type, List<String> steps) {
    return switch (type.getType()) {
      case RECORD -> pathsIn(type.getFields(), steps);
      case UNION -> type.getTypes().stream().flatMap(branch -> pathsIn(branch, steps));
      case ARRAY -> pathsIn(type.getElementType(), steps);
      case MAP -> pathsIn(type.getValueType(), steps);
      default -> Stream.empty();
    };
  }

  private static Stream<String> pathsIn(List<Field> fields, List<String> steps) {
    int index = FieldName.find(steps.get(0), Pairing.names(fields));
    if (index < 0) {
      return Stream.empty();
    }
    Field field = fields.get(index);
    return steps.size() == 1
        ? Stream.of(field.name())
        : pathsIn(field.schema(), steps.subList(1, steps.size()))
            .map(rest -> field.name() + "." + rest);
  }

  static @Nullable String readAs(Layout layout, String step) {
    int index = FieldName.find(step, Pairing.names(layout.fields()));
    Member member = index < 0 ? null : layout.readers[index];
    return member == null ? null : member.name();
  }
}
