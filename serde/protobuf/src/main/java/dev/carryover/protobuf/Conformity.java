package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.Protos.Pair;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Tells in one quick pass that a message which holds unknown fields needs no {@link Fit}: another
 * type declares every field just as its bytes are. In any doubt it says no. The benchmarks of older
 * generated classes earned this.
 */
final class Conformity {
  private static final int MAX_NUMBER = 4095;
  private static final BoundedCache<Pair, Conformity> KNOWN = new BoundedCache<>();
  private static final BoundedCache<Descriptor, Conformity> STRAYS = new BoundedCache<>();

  /** A field of the other type, and the message's own of that number. */
  private static final class Rule {
    final FieldDescriptor is;
    final @Nullable FieldDescriptor was;
    final int wireType;
    final boolean packable;

    /** Whether the message's own code cannot have written what the field does not take. */
    final boolean trusted;

    private @Nullable Conformity inside; // A race only looks it up again.

    Rule(@Nullable FieldDescriptor was, FieldDescriptor is) {
      this.is = is;
      this.was = was;
      this.wireType = Input.wireType(is);
      this.packable = is.isPackable() && (was == null || was.isPackable());
      this.trusted =
          Scalars.isText(is.getType())
              ? was != null || !is.needsUtf8Check()
              : was != null && !Fields.isEnum(is) && !Fields.isMessage(is);
    }

    boolean passes(Input in, int tag) {
      boolean packed = packable && (tag & 7) == Input.SIZED;
      if (!packed && (tag & 7) != wireType) {
        return false;
      }
      if (trusted) {
        in.skip(tag);
        return true;
      }
      if ((tag & 7) != Input.SIZED) {
        return passesNumber(in);
      }
      int length = in.length();
      if (is.getType() == FieldDescriptor.Type.STRING) {
        return Input.isUtf8(in.bytes, in.take(length), length);
      }
      int outer = in.limit;
      in.limit = in.position + length;
      boolean all = packed || inside().holds(in);
      while (all && in.hasMore()) {
        all = passesNumber(in);
      }
      in.limit = outer;
      return all;
    }

    private boolean passesNumber(Input in) {
      long bits = in.number(wireType);
      return wireType != Input.VARINT || Fields.holdsVarint(is, bits);
    }

    private Conformity inside() {
      Conformity known = inside;
      if (known == null) {
        known =
            was == null
                ? STRAYS.get(is.getMessageType(), type -> new Conformity(null, type))
                : of(was.getMessageType(), is.getMessageType());
        inside = known;
      }
      return known;
    }
  }

  /** By field number, with null for a field that only a {@link Fit} can judge. */
  private final @Nullable Rule[] rules;

  private final boolean hasRequired;

  /** With no own type, the whole message is among another's unknown fields. */
  private Conformity(@Nullable Descriptor own, Descriptor other) {
    int last = other.getFields().stream().mapToInt(FieldDescriptor::getNumber).max().orElse(0);
    rules = new Rule[Math.min(last, MAX_NUMBER) + 1];
    boolean required = true;
    for (FieldDescriptor is : other.getFields()) {
      FieldDescriptor was = own == null ? null : own.findFieldByNumber(is.getNumber());
      required &= !is.isRequired() || (was != null && was.isRequired());
      if (is.getNumber() <= MAX_NUMBER && isPlain(own, was, is)) {
        rules[is.getNumber()] = new Rule(was, is);
      }
    }
    hasRequired = required;
  }

  static Conformity of(Descriptor own, Descriptor other) {
    return KNOWN.get(new Pair(own, other), pair -> new Conformity(pair.first(), pair.second()));
  }

  private static boolean isPlain(
      @Nullable Descriptor own, @Nullable FieldDescriptor was, FieldDescriptor is) {
    if (Input.wireType(is) == Input.GROUP) {
      return false;
    }
    if (was == null) {
      // The application may have set another member of a carried one's oneof.
      return own == null || is.getRealContainingOneof() == null;
    }
    return was.getType() == is.getType()
        && Subsumption.standsAlike(was, is, false)
        && !Fields.isClosedEnum(Fields.valueOf(was));
  }

  boolean holds(Input.Range message) {
    try {
      return holds(message.input());
    } catch (Fault malformed) {
      return false;
    }
  }

  private boolean holds(Input in) {
    in.enter();
    while (in.hasMore()) {
      int tag = in.tag();
      Rule rule = tag >>> 3 < rules.length ? rules[tag >>> 3] : null;
      if (rule == null || !rule.passes(in, tag)) {
        return false;
      }
    }
    in.leave();
    return hasRequired;
  }
}
