package dev.carryover.protobuf.record;

import dev.carryover.carry.UnknownSymbols;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A list in a repeated field or, while it has at most one element, in a singular one. */
final class RepeatedCodec extends FieldCodec {
  private final FieldCodec element;
  private final boolean packable;

  RepeatedCodec(FieldCodec element) {
    super(element.field);
    this.element = element;
    this.packable = field.getLiteType().isPackable();
  }

  @Override
  @SuppressWarnings("unchecked") // The list is this method's own.
  Object read(WireInput in, int tag, @Nullable Object before) {
    List<Object> seen =
        before != null
            ? (List<Object>) before
            : element instanceof NumberFieldCodec codec
                ? new SeenNumbers(codec)
                : new ArrayList<>(6);
    if (packable && (tag & 7) == WireInput.SIZED) {
      ByteRange packed = in.content(tag);
      ByteRange rest = in.visit(packed);
      if (seen instanceof SeenNumbers numbers) {
        numbers.readPacked(in, packed);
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

  private void readElement(WireInput in, int tag, List<Object> seen) {
    try {
      if (seen instanceof SeenNumbers numbers) {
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
    if (element.isPlain()) {
      return new CopyOnChangeList((List<?>) seen);
    }
    List<?> items = listOf(seen);
    List<Object> values = new ArrayList<>(items.size());
    for (int i = 0; i < items.size(); i++) {
      values.add(element.expose(items.get(i)));
    }
    return values;
  }

  @Override
  boolean isSame(Object value, Object seen) {
    if (CopyOnChangeList.unchanged(value) == seen) {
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
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    List<?> items = listOf(value);
    if (items.size() > 1 && !field.isRepeated()) {
      throw new DoesNotFitSchemaException("there are several values where the schema has one");
    }
    List<@Nullable Object> before =
        seen != null && element instanceof EnumFieldCodec symbols
            ? unknownSymbols(symbols, items, listOf(seen))
            : List.of();
    boolean packs =
        !items.isEmpty()
            && field.isPacked()
            && (element instanceof NumberFieldCodec || element instanceof EnumFieldCodec);
    int mark = packs ? writer.out.begin(number, WireInput.SIZED) : 0;
    boolean copied =
        packs
            && CopyOnChangeList.unchanged(items) instanceof SeenNumbers numbers
            && element instanceof NumberFieldCodec codec
            && numbers.copyTo(writer.out, codec);
    for (int i = 0; !copied && i < items.size(); i++) {
      try {
        writeElement(writer, items.get(i), i < before.size() ? before.get(i) : null, packs);
      } catch (RuntimeException e) {
        throw Fault.of(e).inElement(i);
      }
    }
    if (packs) {
      writer.out.end(number, WireInput.SIZED, mark);
    }
  }

  private void writeElement(
      ProtoRecordWriter writer, @Nullable Object item, @Nullable Object seen, boolean packs) {
    if (item == null) {
      throw new Fault("the value is null, which a Protobuf list cannot hold");
    } else if (!packs) {
      element.write(writer, item, seen);
    } else if (element instanceof NumberFieldCodec codec) {
      codec.writeValue(writer.out, item);
    } else {
      ((EnumFieldCodec) element).writeValue(writer.out, item, seen);
    }
  }

  /** For each item, the number that it was read from if its enum lacks that, and otherwise null. */
  private static List<@Nullable Object> unknownSymbols(
      EnumFieldCodec symbols, List<?> items, List<?> seen) {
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
  boolean hasSymbol(int symbol) {
    return element.hasSymbol(symbol);
  }

  @Override
  @Nullable EnumFieldCodec symbols() {
    return element.symbols();
  }

  @Override
  @Nullable MessageBinding inside() {
    return element.inside();
  }

  @Override
  @Nullable Object encoding() {
    return element.encoding();
  }
}
