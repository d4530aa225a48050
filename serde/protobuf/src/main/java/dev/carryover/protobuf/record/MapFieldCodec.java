package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.carry.UnknownSymbols;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map in a map field. It is seen as {@link SeenEntries}. */
final class MapFieldCodec extends FieldCodec {
  private final FieldCodec key;
  private final FieldCodec value;

  MapFieldCodec(FieldDescriptor field, FieldCodec key, FieldCodec value) {
    super(field);
    this.key = key;
    this.value = value;
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    SeenEntries seen = before != null ? (SeenEntries) before : new SeenEntries();
    ByteRange rest = in.visit(in.content(tag));
    Object readKey = null;
    Object readValue = null;
    while (in.hasMore()) {
      int next = in.tag();
      switch (next >>> 3) {
        case 1 -> readKey = key.read(in, next, null);
        case 2 -> readValue = value.read(in, next, readValue);
        default -> in.skip(next);
      }
    }
    seen.add(complete(in, key, readKey), complete(in, value, readValue));
    in.resume(rest);
    return seen;
  }

  private static Object complete(WireInput in, FieldCodec codec, @Nullable Object read) {
    if (read != null || codec instanceof EmbeddedCodec) {
      return codec.finish(
          in, read != null ? read : new ByteRange(in.bytes, in.position, in.position));
    }
    Object zero = codec.zero();
    if (zero == null) {
      throw new Fault("the text is empty, which the member's type cannot be");
    }
    return zero;
  }

  @Override
  Object finish(WireInput in, Object read) {
    if (!in.keepsOverridden) {
      return read;
    }
    SeenEntries last = new SeenEntries();
    ((SeenEntries) read).toMap().forEach(last::add);
    return last;
  }

  @Override
  Object expose(Object seen) {
    Map<Object, Object> values = ((SeenEntries) seen).toMap();
    if (!value.isPlain()) {
      values.replaceAll((unused, item) -> value.expose(item));
    }
    return values;
  }

  /** Never, if an entry was overridden: a copy would bring back what was removed from its key. */
  @Override
  boolean isSame(Object now, Object seen) {
    Map<?, ?> entries = (Map<?, ?>) now;
    SeenEntries before = (SeenEntries) seen;
    if (entries.size() != before.size()) {
      return false;
    }
    Map<Object, Object> byKey = null;
    int index = 0;
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (byKey == null && !before.key(index).equals(entry.getKey())) {
        byKey = before.toMap();
      }
      Object was = byKey == null ? before.value(index++) : byKey.get(entry.getKey());
      if (was == null || entry.getValue() == null || !value.isSame(entry.getValue(), was)) {
        return false;
      }
    }
    return true;
  }

  @Override
  void write(ProtoRecordWriter writer, Object now, @Nullable Object seen) {
    Map<?, ?> entries = writer.isKey ? new TreeMap<>((Map<?, ?>) now) : (Map<?, ?>) now;
    Map<?, ?> before = null;
    if (seen != null && value instanceof EnumFieldCodec symbols) {
      before = ((SeenEntries) seen).toMap();
      refuseMovedSymbol(symbols, entries, before);
    }
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (entry.getKey() == null || entry.getValue() == null) {
        throw new Fault("a key or value is null, which a Protobuf map cannot hold");
      }
      int mark = writer.out.begin(number, WireInput.SIZED);
      key.write(writer, entry.getKey(), null);
      value.write(writer, entry.getValue(), before == null ? null : before.get(entry.getKey()));
      writer.out.end(number, WireInput.SIZED, mark);
    }
  }

  /** An unknown number stays with its key. If it may have moved to another, writing would guess. */
  private static void refuseMovedSymbol(EnumFieldCodec symbols, Map<?, ?> now, Map<?, ?> seen) {
    boolean hasLeft =
        seen.entrySet().stream()
            .anyMatch(
                was ->
                    !symbols.hasSymbol((Integer) was.getValue())
                        && !symbols.isFallback(now.get(was.getKey())));
    if (!hasLeft) {
      return;
    }
    now.forEach(
        (key, constant) -> {
          Object was = seen.get(key);
          if (symbols.isFallback(constant) && (was == null || !symbols.isSame(constant, was))) {
            throw UnknownSymbols.unclear();
          }
        });
  }

  @Override
  Object zero() {
    return new SeenEntries();
  }

  @Override
  boolean hasSymbol(int symbol) {
    return value.hasSymbol(symbol);
  }

  @Override
  @Nullable EnumFieldCodec symbols() {
    return value.symbols();
  }

  @Override
  @Nullable MessageBinding inside() {
    return value.inside();
  }

  @Override
  @Nullable Object encoding() {
    return value.encoding();
  }
}
