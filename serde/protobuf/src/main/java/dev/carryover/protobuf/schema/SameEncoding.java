package dev.carryover.protobuf.schema;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.BoundedCache;
import java.util.HashSet;
import java.util.Set;

/**
 * Tells when one message type's bytes mean exactly the same under another, and need no transcoding.
 */
public final class SameEncoding {
  private record Pair(Descriptor from, Descriptor to, boolean reads) {}

  private static final BoundedCache<Pair, Boolean> KNOWN = new BoundedCache<>();

  private final Set<Pair> assumed = new HashSet<>();
  private final boolean reads;

  private SameEncoding(boolean reads) {
    this.reads = reads;
  }

  /** A parser that {@code reads} keeps the fields and enum numbers that its type lacks. */
  public static boolean holds(Descriptor from, Descriptor to, boolean reads) {
    return from == to
        || KNOWN.get(
            new Pair(from, to, reads),
            pair -> new SameEncoding(pair.reads).message(pair.from, pair.to));
  }

  private boolean message(Descriptor from, Descriptor to) {
    if (from == to || !assumed.add(new Pair(from, to, reads))) {
      return true;
    }
    for (FieldDescriptor was : ProtoFields.of(from)) {
      FieldDescriptor is = ProtoFields.at(to, was.getNumber());
      if (is == null ? !reads : !field(was, is)) {
        return false;
      }
    }
    return reads
        || ProtoFields.required(to).stream()
            .map(is -> ProtoFields.at(from, is.getNumber()))
            .allMatch(was -> was != null && was.isRequired());
  }

  private boolean field(FieldDescriptor was, FieldDescriptor is) {
    if (!standsAlike(was, is, reads)) {
      return false;
    }
    if (reads
        && (ProtoFields.losesPresence(was, is)
            || (ProtoFields.reorders(is) && !ProtoFields.hasAllSymbols(was, is)))) {
      return false;
    }
    if (was.getType() != is.getType()) {
      return NumericTypes.wider(was.getType()) == is.getType();
    }
    if (ProtoFields.isMessage(was)) {
      return message(was.getMessageType(), is.getMessageType());
    }
    return reads || !ProtoFields.isEnum(was) || ProtoFields.hasAllSymbols(was, is);
  }

  /** Whether the two agree on how often a value may occur, and beside which others. */
  public static boolean standsAlike(FieldDescriptor was, FieldDescriptor is, boolean reads) {
    return (!was.isRepeated() || is.isRepeated())
        && was.isMapField() == is.isMapField()
        && !gainsRival(was, is)
        && (reads || !gainsRival(is, was));
  }

  /** Whether a oneof now holds the field and another that could be set beside it. */
  private static boolean gainsRival(FieldDescriptor was, FieldDescriptor is) {
    OneofDescriptor oneof = is.getRealContainingOneof();
    return oneof != null
        && oneof.getFields().stream()
            .map(member -> was.getContainingType().findFieldByNumber(member.getNumber()))
            .anyMatch(other -> other != null && other != was && !ProtoFields.exclude(was, other));
  }
}
