package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.carry.UnknownSymbols;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A map in a map field. It is seen as a map from each key to what was seen of its value. */
final class MapFieldCodec extends FieldCodec {
  private final FieldCodec key;
  private final FieldCodec value;

  MapFieldCodec(FieldDescriptor field, FieldCodec key, FieldCodec value) {
    super(field);
    this.key = key;
    this.value = value;
  }

  @Override
  @SuppressWarnings("unchecked") // The map is this method's own.
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    Map<Object, Object> seen =
        before != null ? (Map<Object, Object>) before : new LinkedHashMap<>(4);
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
    seen.put(complete(in, key, readKey), complete(in, value, readValue));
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
  Object expose(Object seen) {
    Map<Object, Object> values = new LinkedHashMap<>((Map<?, ?>) seen);
    if (!value.isPlain()) {
      values.replaceAll((unused, item) -> value.expose(item));
    }
    return values;
  }

  @Override
  boolean isSame(Object now, Object seen) {
    Map<?, ?> entries = (Map<?, ?>) now;
    Map<?, ?> before = (Map<?, ?>) seen;
    if (entries.size() != before.size()) {
      return false;
    }
    for (Map.Entry<?, ?> entry : before.entrySet()) {
      Object item = entries.get(entry.getKey());
      if (item == null || !value.isSame(item, entry.getValue())) {
        return false;
      }
    }
    return true;
  }

  @Override
  void write(ProtoRecordWriter writer, Object now, @Nullable Object seen) {
    Map<?, ?> entries = writer.isKey ? new TreeMap<>((Map<?, ?>) now) : (Map<?, ?>) now;
    if (seen != null && value instanceof EnumFieldCodec symbols) {
      refuseMovedSymbol(symbols, entries, (Map<?, ?>) seen);
    }
    for (Map.Entry<?, ?> entry : entries.entrySet()) {
      if (entry.getKey() == null || entry.getValue() == null) {
        throw new Fault("a key or value is null, which a Protobuf map cannot hold");
      }
      int mark = writer.out.begin(number, WireInput.SIZED);
      key.write(writer, entry.getKey(), null);
      value.write(
          writer, entry.getValue(), seen == null ? null : ((Map<?, ?>) seen).get(entry.getKey()));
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
    return Map.of();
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
