package dev.carryover.protobuf.transcode;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.schema.ProtoDescriptors.Pair;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Tells in one pass whether another message type declares all of a message's bytes just as they
 * are, its unknown fields included. If so, the message can go out under that type without a {@link
 * MessageTranscoder}. In any doubt it says no. It speeds up republishing with an older generated
 * class.
 */
final class DeclaredFieldsCheck {
  private static final int MAX_NUMBER = 4095;
  private static final BoundedCache<Pair, DeclaredFieldsCheck> KNOWN = new BoundedCache<>();
  private static final BoundedCache<Descriptor, DeclaredFieldsCheck> STRAYS = new BoundedCache<>();

  /**
   * How to check one field number: {@code is} is the other type's field, and {@code was} the
   * message's own, if it has one.
   */
  private static final class Rule {
    final FieldDescriptor is;
    final @Nullable FieldDescriptor was;
    final int wireType;
    final boolean packable;
    final boolean isSingularStray;

    /** Whether the message's own code cannot have written what the field does not take. */
    final boolean trusted;

    final boolean isText;

    /** The most bytes of a varint that surely fits. */
    final int longest;

    /** Whether it takes every varint up to the longest, as all but enums and booleans do. */
    final boolean takesSmall;

    private @Nullable DeclaredFieldsCheck inside; // A race only looks it up again.

    Rule(@Nullable FieldDescriptor was, FieldDescriptor is) {
      this.is = is;
      this.was = was;
      this.isSingularStray = was == null && !is.isRepeated();
      this.wireType = WireInput.wireType(is);
      this.packable = is.isPackable() && (was == null || was.isPackable());
      this.isText = is.getType() == FieldDescriptor.Type.STRING;
      this.longest =
          NumericTypes.isWide(is.getType()) ? WireInput.SAFE_VARINT : WireInput.SAFE_VARINT32;
      this.takesSmall = !ProtoFields.isEnum(is) && is.getType() != FieldDescriptor.Type.BOOL;
      this.trusted =
          NumericTypes.isText(is.getType())
              ? was != null || !is.needsUtf8Check()
              : was != null && !ProtoFields.isEnum(is) && !ProtoFields.isMessage(is);
    }

    boolean passes(WireInput in, int tag) {
      boolean packed = packable && (tag & 7) == WireInput.SIZED;
      if (!packed && (tag & 7) != wireType) {
        return false;
      }
      if (trusted) {
        in.skip(tag);
        return true;
      }
      if ((tag & 7) != WireInput.SIZED) {
        return passesNumber(in);
      }
      int length = in.length();
      if (isText) {
        return WireInput.isUtf8(in.bytes, in.take(length), length);
      }
      int outer = in.limit;
      in.limit = in.position + length;
      if (packed && takesSmall && in.hasOnlyNumbers(wireType, longest)) {
        in.position = in.limit;
      }
      boolean all = packed || inside().holds(in);
      while (all && in.hasMore()) {
        all = passesNumber(in);
      }
      in.limit = outer;
      return all;
    }

    private boolean passesNumber(WireInput in) {
      long bits = in.number(wireType);
      return wireType != WireInput.VARINT
          || (takesSmall && bits >>> (7 * longest) == 0)
          || ProtoFields.holdsVarint(is, bits);
    }

    private DeclaredFieldsCheck inside() {
      DeclaredFieldsCheck known = inside;
      if (known == null) {
        known =
            was == null
                ? STRAYS.get(is.getMessageType(), type -> new DeclaredFieldsCheck(null, type))
                : of(was.getMessageType(), is.getMessageType());
        inside = known;
      }
      return known;
    }
  }

  /** By field number, with null for a field that only a {@link MessageTranscoder} can judge. */
  private final @Nullable Rule[] rules;

  private final boolean hasRequired;

  /** With no own type, the whole message is among another's unknown fields. */
  private DeclaredFieldsCheck(@Nullable Descriptor own, Descriptor other) {
    int last = ProtoFields.of(other).stream().mapToInt(FieldDescriptor::getNumber).max().orElse(0);
    rules = new Rule[Math.min(last, MAX_NUMBER) + 1];
    boolean required = true;
    for (FieldDescriptor is : ProtoFields.of(other)) {
      FieldDescriptor was = own == null ? null : ProtoFields.at(own, is.getNumber());
      required &= !is.isRequired() || (was != null && was.isRequired());
      if (is.getNumber() <= MAX_NUMBER && isPlain(own, was, is)) {
        rules[is.getNumber()] = new Rule(was, is);
      }
    }
    hasRequired = required;
  }

  static DeclaredFieldsCheck of(Descriptor own, Descriptor other) {
    return KNOWN.get(
        new Pair(own, other), pair -> new DeclaredFieldsCheck(pair.first(), pair.second()));
  }

  private static boolean isPlain(
      @Nullable Descriptor own, @Nullable FieldDescriptor was, FieldDescriptor is) {
    if (WireInput.wireType(is) == WireInput.GROUP) {
      return false;
    }
    if (was == null) {
      // The application may have set another member of a carried one's oneof.
      return own == null || is.getRealContainingOneof() == null;
    }
    return was.getType() == is.getType()
        && SameEncoding.standsAlike(was, is, false)
        && !ProtoFields.isClosedEnum(ProtoFields.valueOf(was));
  }

  boolean holds(ByteRange message) {
    try {
      return holds(message.input());
    } catch (Fault malformed) {
      return false;
    }
  }

  private boolean holds(WireInput in) {
    in.enter();
    int lastSingular = 0;
    while (in.hasMore()) {
      int tag = in.tag();
      Rule rule = tag >>> 3 < rules.length ? rules[tag >>> 3] : null;
      if (rule == null || !rule.passes(in, tag)) {
        return false;
      }
      if (rule.isSingularStray) {
        // Out of order, it may be the second value of a field that holds one.
        if (tag >>> 3 <= lastSingular) {
          return false;
        }
        lastSingular = tag >>> 3;
      }
    }
    in.leave();
    return hasRequired;
  }
}
