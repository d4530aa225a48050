package dev.carryover.avro;

import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A message body that was read, and the spans of its records. It does not change afterwards. */
final class Source {
  /** A second reading, which the application has never had the chance to change. */
  private record Twin(List<Span> spans, Map<Object, Span> originalByValue) {}

  Reading reading;
  byte[] bytes;
  int start;

  /** The head of the spans, in the order in which they were opened. */
  @Nullable Span first;

  @Nullable Span root;

  /** Whether some known value would not be written back as it came. */
  boolean lossy;

  /** See {@link Input#irregular}. */
  boolean irregular;

  private @Nullable NavigableMap<Integer, String> unknownSymbols;
  private @Nullable Twin twin;

  Source(Reading reading, byte[] bytes, int start) {
    this.reading = reading;
    this.bytes = bytes;
    this.start = start;
  }

  List<Span> spans() {
    List<Span> spans = new ArrayList<>();
    for (Span span = first; span != null; span = span.next) {
      spans.add(span);
    }
    return spans;
  }

  void addUnknownSymbol(int position, String symbol) {
    if (unknownSymbols == null) {
      unknownSymbols = new TreeMap<>();
    }
    unknownSymbols.put(position, symbol);
  }

  Collection<String> unknownSymbolsIn(Span span) {
    return unknownSymbols == null
        ? List.of()
        : unknownSymbols.subMap(span.start, span.end).values();
  }

  /** The span's value as it was when it was read. It must not be changed or handed out. */
  @Nullable Object pristine(Span span) {
    return twin().spans().get(span.index).value();
  }

  /** The span of a record within a pristine value. */
  @Nullable Span spanOfPristine(@Nullable Object record) {
    return twin().originalByValue().get(record);
  }

  // Threads may race here, but each must keep to one twin.
  private synchronized Twin twin() {
    if (twin == null) {
      List<Span> again = reading.track(bytes, start).source.spans();
      Map<Object, Span> originalByValue = new IdentityHashMap<>();
      spans().forEach(span -> originalByValue.put(again.get(span.index).value(), span));
      twin = new Twin(again, originalByValue);
    }
    return twin;
  }
}
