package dev.carryover.protobuf;

import dev.carryover.carry.UnknownSymbols;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A list in a repeated field or, while it has at most one element, in a singular one. */
final class ListCodec extends Codec {
  private final Codec element;
  private final boolean packable;

  ListCodec(Codec element) {
    super(element.field);
    this.element = element;
    this.packable = field.getLiteType().isPackable();
  }

  @Override
  @SuppressWarnings("unchecked") // The list is this method's own.
  Object read(Input in, int tag, @Nullable Object before) {
    List<Object> seen =
        before != null
            ? (List<Object>) before
            : element instanceof NumberCodec codec ? new Numbers(codec) : new ArrayList<>();
    if (packable && (tag & 7) == Input.SIZED) {
      Input.Range rest = in.visit(in.content(tag));
      if (seen instanceof Numbers numbers) {
        numbers.readPacked(in);
      }
      while (in.hasMore()) {
        readElement(in, wireType, seen);
      }
      in.resume(rest);
    } else {
      readElement(in, tag, seen);
    }
    return seen;
  }

  private void readElement(Input in, int tag, List<Object> seen) {
    try {
      if (seen instanceof Numbers numbers) {
        expect(tag);
        numbers.read(in);
      } else {
        seen.add(element.finish(in, element.read(in, tag, null)));
      }
    } catch (RuntimeException e) {
      throw Fault.of(e).inElement(seen.size());
    }
  }

  @Override
  Object expose(Object seen) {
    if (seen instanceof Numbers numbers) {
      return numbers.view();
    }
    List<Object> values = new ArrayList<>((List<?>) seen);
    if (!element.isPlain()) {
      values.replaceAll(element::expose);
    }
    return values;
  }

  @Override
  boolean isSame(Object value, Object seen) {
    if (value instanceof Numbers numbers && numbers.isViewOf(seen)) {
      return true;
    }
    List<?> items = listOf(value);
    List<?> before = listOf(seen);
    return items.size() == before.size() && startsWith(items, before);
  }

  private boolean startsWith(List<?> items, List<?> before) {
    for (int i = 0; i < before.size(); i++) {
      Object item = items.get(i);
      if (item == null || !element.isSame(item, before.get(i))) {
        return false;
      }
    }
    return true;
  }

  private static List<?> listOf(Object value) {
    if (value instanceof ArrayList<?> list) {
      return list;
    }
    return value instanceof RandomAccess ? (List<?>) value : new ArrayList<>((Collection<?>) value);
  }

  @Override
  void write(RecordWriter writer, Object value, @Nullable Object seen) {
    List<?> items = listOf(value);
    if (items.size() > 1 && !field.isRepeated()) {
      throw new DoesNotFitSchemaException("there are several values where the schema has one");
    }
    List<@Nullable Object> before =
        seen != null && element instanceof Symbols symbols
            ? unknownSymbols(symbols, items, listOf(seen))
            : List.of();
    boolean packs =
        !items.isEmpty()
            && field.isPacked()
            && (element instanceof NumberCodec || element instanceof Symbols);
    int mark = packs ? writer.out.begin(number, Input.SIZED) : 0;
    boolean copied =
        packs
            && items instanceof Numbers numbers
            && element instanceof NumberCodec codec
            && numbers.copyTo(writer.out, codec);
    for (int i = 0; !copied && i < items.size(); i++) {
      try {
        writeElement(writer, items.get(i), i < before.size() ? before.get(i) : null, packs);
      } catch (RuntimeException e) {
        throw Fault.of(e).inElement(i);
      }
    }
    if (packs) {
      writer.out.end(number, Input.SIZED, mark);
    }
  }

  private void writeElement(
      RecordWriter writer, @Nullable Object item, @Nullable Object seen, boolean packs) {
    if (item == null) {
      throw new Fault("the value is null, which a Protobuf list cannot hold");
    } else if (!packs) {
      element.write(writer, item, seen);
    } else if (element instanceof NumberCodec codec) {
      codec.writeValue(writer.out, item);
    } else {
      ((Symbols) element).writeValue(writer.out, item, seen);
    }
  }

  /** For each item, the number that it was read from if its enum lacks that, and otherwise null. */
  private static List<@Nullable Object> unknownSymbols(
      Symbols symbols, List<?> items, List<?> seen) {
    List<@Nullable Object> lacked = new ArrayList<>();
    seen.forEach(number -> lacked.add(symbols.hasSymbol((Integer) number) ? null : number));
    List<@Nullable Object> sources = new ArrayList<>();
    if (lacked.stream().anyMatch(Objects::nonNull)) {
      for (int at :
          UnknownSymbols.trace(seen.stream().map(symbols::expose).toList(), lacked, items)) {
        if (at == UnknownSymbols.UNCLEAR) {
          throw UnknownSymbols.unclear();
        }
        sources.add(at == UnknownSymbols.NEW ? null : lacked.get(at));
      }
    }
    return sources;
  }

  @Override
  Object zero() {
    return List.of();
  }

  @Override
  Object parse(String text) {
    return text.matches("\\s*\\[\\s*]\\s*") ? zero() : super.parse(text);
  }

  @Override
  boolean hasSymbol(int symbol) {
    return element.hasSymbol(symbol);
  }

  @Override
  @Nullable Symbols symbols() {
    return element.symbols();
  }

  @Override
  @Nullable Layout inside() {
    return element.inside();
  }
}
