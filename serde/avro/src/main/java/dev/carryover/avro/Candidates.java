package dev.carryover.avro;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/** The records of one type that were read within a span, and that cannot speak for themselves. */
final class Candidates {
  final List<Span> all = new ArrayList<>();
  private final Map<List<String>, Map<Object, List<Span>>> indexes = new HashMap<>();

  static Map<String, Candidates> byType(Span within) {
    Map<String, Candidates> byType = new HashMap<>();
    List<Span> spans = new ArrayList<>(List.of(within));
    spans.addAll(within.inside());
    for (Span span : spans) {
      RecordShape shape = span.layout.shape;
      if (shape != null && shape.unknown == null) {
        byType.computeIfAbsent(shape.schema().getName(), unused -> new Candidates()).all.add(span);
      }
    }
    return byType;
  }

  /**
   * Those with the wanted key: none, one that stands for all that were written alike, or two that
   * show the key to be ambiguous.
   *
   * @param fields what {@code key} looks at, which names its index
   */
  List<Span> matching(
      List<String> fields, BiFunction<Object, RecordShape, Object> key, Object wanted) {
    return indexes.computeIfAbsent(fields, unused -> index(key)).getOrDefault(wanted, List.of());
  }

  private Map<Object, List<Span>> index(BiFunction<Object, RecordShape, Object> key) {
    Map<Object, List<Span>> byKey = new HashMap<>();
    for (Span span : all) {
      Object pristine = Objects.requireNonNull(span.source.pristine(span));
      byKey.merge(
          key.apply(pristine, Layouts.shapeOf(span.layout)),
          List.of(span),
          (known, unused) ->
              known.size() > 1 || known.get(0).bytes().equals(span.bytes())
                  ? known
                  : List.of(known.get(0), span));
    }
    return byKey;
  }
}
