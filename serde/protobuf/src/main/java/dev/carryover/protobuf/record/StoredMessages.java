package dev.carryover.protobuf.record;

import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Extract;
import dev.carryover.support.Fault;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Stores and restores a record's origin. The body is its unknown fields, and of the known ones only
 * what writing could not tell from their absence. The layout is the message's full name, and the
 * number of the oneof's member that a fallback stands for, or 0.
 */
public final class StoredMessages {
  private StoredMessages() {}

  static Extract extract(RecordOrigin origin) {
    RemovedPaths removals = origin.removals();
    removals.check(origin.range);
    ByteArrayOutputStream kept = new ByteArrayOutputStream();
    // The unknown member of a oneof is stored with the fallback that stands for it.
    Set<String> names = new LinkedHashSet<>(origin.names());
    Set<Integer> inFallbacks = new HashSet<>();
    for (MessageMapping.Choice choice : origin.binding.mapping.choices) {
      if (origin.seen[choice.cell()] instanceof RecordOrigin fallback) {
        inFallbacks.add(fallback.member);
        names.remove(ProtoFields.nameOf(origin.wire(), fallback.member));
      }
    }
    for (WireInput in = OverriddenOneofs.of(origin.wire()).settled(origin.range).input();
        in.hasMore(); ) {
      int start = in.position;
      int tag = in.tag();
      int value = in.position;
      in.skip(tag);
      FieldBinding member = origin.binding.member(tag >>> 3);
      if (member == null
          ? !inFallbacks.contains(tag >>> 3)
          : holdsSymbol(
              member, origin.seen[member.cell], new WireInput(in.bytes, value, in.position), tag)) {
        kept.write(in.bytes, start, in.position - start);
      } else if (member != null
          && member.hasPresence
          && member.slot.isPrimitive()
          && (tag & 7) != WireInput.GROUP) {
        // A primitive cannot say whether its zero was set.
        kept.write(in.bytes, start, value - start);
        kept.writeBytes(
            new byte
                [(tag & 7) == WireInput.VARINT || (tag & 7) == WireInput.SIZED
                    ? 1
                    : in.position - value]);
      }
    }
    int symbols =
        Arrays.stream(origin.binding.members)
            .mapToInt(each -> symbolsIn(each, origin.seen[each.cell]))
            .sum();
    return new Extract(
        origin.binding.schema.file.root(),
        List.of(origin.wire().getFullName(), Integer.toString(origin.member)),
        less(kept.toByteArray(), origin.binding, removals.found),
        names,
        origin.paths,
        symbols,
        inFallbacks.isEmpty() && removals.found.stream().noneMatch(path -> path.contains(".")));
  }

  public static Extract.Restorer restorer(
      ProtoSchema writer, List<String> layout, ObjectType type) {
    MessageBinding binding =
        MessageMapping.of(type).binding(writer.file.findWithImports(layout.get(0)));
    int fallbackMember = Integer.parseInt(layout.get(1));
    return (body, record) -> {
      @Nullable Object[] seen = new Object[binding.mapping.cells];
      WireInput in = new WireInput(body, 0, body.length);
      while (in.hasMore()) {
        int tag = in.tag();
        FieldBinding member = binding.member(tag >>> 3);
        if (member == null) {
          in.skip(tag);
        } else {
          seen[member.cell] = member.read(in, tag, seen[member.cell]);
        }
      }
      for (FieldBinding member : binding.members) {
        Object read = seen[member.cell];
        seen[member.cell] = read == null || member.plain ? read : member.codec.finish(in, read);
      }
      RecordOrigin origin = new RecordOrigin(binding, ByteRange.of(body), seen, Set.of());
      origin.unsorted = true;
      origin.member = fallbackMember;
      origin.finish(record);
      return origin;
    };
  }

  /**
   * A list stays whole, since its order tells which symbol is which. A map needs only some keys.
   */
  private static boolean holdsSymbol(
      FieldBinding member, @Nullable Object seen, WireInput entry, int tag) {
    FieldCodec codec = member.codec;
    if (codec instanceof MapFieldCodec) {
      return symbolsIn(member, seen) > 0 && symbolsIn(member, member.read(entry, tag, null)) > 0;
    } else if (codec.field.isRepeated() && !(codec instanceof RepeatedCodec)) {
      throw new Fault(
              "the writer has a list here, of which the member holds one value. Make the member a List")
          .in(member.slot.name());
    }
    // Absence would stand for the number 0, which may read as the same constant.
    return symbolsIn(member, seen) > 0
        || (codec instanceof EnumFieldCodec symbols
            && seen != null
            && !symbols.hasSymbol(0)
            && symbols.isFallback(symbols.expose(seen)));
  }

  private static int symbolsIn(FieldBinding member, @Nullable Object seen) {
    return member.codec.symbols() == null
        ? 0
        : (int)
            MessageMapping.valuesOf(seen).stream()
                .filter(each -> each instanceof Integer number && !member.codec.hasSymbol(number))
                .count();
  }

  private static byte[] less(byte[] fields, MessageBinding binding, Set<String> removed) {
    if (removed.isEmpty()) {
      return fields;
    }
    ProtobufBody out = new ProtobufBody(binding.schema).mayRelax();
    try {
      new MessageTranscoder(out, MessageTranscoder.Purpose.WRITE, null)
          .fields(ByteRange.of(fields).input(), binding.wire, binding.wire, removed);
      return out.message().copy();
    } finally {
      out.release();
    }
  }
}
