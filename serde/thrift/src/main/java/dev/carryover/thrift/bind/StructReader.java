package dev.carryover.thrift.bind;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldBudget;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.protocol.DefaultValues;
import dev.carryover.thrift.protocol.ProtocolReader;
import dev.carryover.thrift.protocol.ThriftMessage;
import java.util.HashMap;
import java.util.HashSet;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Reads one message, and notes where its unknown fields are if the mode keeps them. */
public final class StructReader extends ProtocolReader {
  private static final int DEFAULTS_AT_LEAST = 1 << 20;
  private static final int DEFAULTS_FOR_EACH_BYTE = 256;

  /** Whether the field being read has had an enum value that the reader lacks. */
  boolean hasMetUnknownSymbol;

  /** How many unknown fields were skipped in structs that keep none. */
  int droppedFields;

  private ThriftMessage message;
  private Mode mode;
  private boolean keeps;
  private long defaultBytesLeft;
  private long fieldsLeft;

  /** Whether the struct being read keeps its unknown fields. */
  private boolean hasOrigin;

  /** It goes on from where {@code at} is, and leaves that there. */
  public StructReader(ProtocolReader at, ThriftMessage message, Mode mode) {
    super(at.bytes, at.position, at.compact);
    this.message = message;
    this.mode = mode;
    this.keeps = mode.keepsUnknown();
    this.fieldsLeft = FieldBudget.of(message.bytes.length);
    this.defaultBytesLeft =
        DEFAULTS_AT_LEAST + (long) DEFAULTS_FOR_EACH_BYTE * message.bytes.length;
  }

  /** For a nested struct, unless it keeps no unknown fields. */
  @Nullable StructOrigin newOrigin(StructBinding binding, IdlStruct written) {
    return keeps && !message.drops(binding.type)
        ? new StructOrigin(message, written, binding)
        : null;
  }

  /** Fills in the origin, if there is one. */
  public Object read(StructBinding binding, IdlStruct written, @Nullable StructOrigin origin) {
    enter();
    fieldsLeft = FieldBudget.spend(fieldsLeft, binding.byIndex.length);
    boolean parentHasOrigin = hasOrigin;
    boolean parentsSymbol = hasMetUnknownSymbol;
    int parentsField = id;
    hasOrigin = origin != null;
    hasMetUnknownSymbol = false;
    id = 0;

    StructPairing pairing = binding.pairedWith(written);
    @Nullable Object[] values = new Object[binding.byIndex.length + 1];
    pairing.reader().read(this, values, origin);
    int count = 0;
    for (; !takeStop(); count++) {
      readField(binding, written, values, origin);
    }
    if ((written.isUnion || binding.needsOneField) && count != 1) {
      throw new Fault("a union has " + count + " members set, and needs one");
    }
    if (origin != null) {
      origin.addEnd(position - 1, id);
    }
    Object value = create(binding, written, pairing.toFinish, values, origin);

    hasOrigin = parentHasOrigin;
    hasMetUnknownSymbol = parentsSymbol;
    id = parentsField;
    leave();
    return value;
  }

  /** Reads whichever field comes next. */
  private void readField(
      StructBinding binding,
      IdlStruct written,
      @Nullable Object[] values,
      @Nullable StructOrigin origin) {
    int start = position;
    int previousId = id;
    int wire = field(previousId);
    int fieldId = id;
    StructMember member = binding.member(fieldId);
    if (origin != null) {
      origin.addField(member == null ? StructOrigin.UNKNOWN : member.index(), start, previousId);
    }
    try {
      if (member == null) {
        metUnknownField(origin);
        skip(wire);
        return;
      }
      Field field = written.field(fieldId);
      if (field == null) {
        throw new Fault("the bytes hold this field, but the writer's schema does not declare it");
      } else if (field.wire() != wire) {
        throw undeclared();
      } else if (values[member.index()] != null) {
        throw new Fault("the field occurs twice");
      }
      // The test spares most values a call through the interface.
      Object value =
          member.codec() instanceof BaseTypeCodec leaf
              ? leaf.read(this, field.type())
              : member.codec().read(this, field.type());
      store(values, origin, member, value);
    } catch (Fault fault) {
      throw fault.in(member == null ? written.nameOf(fieldId) : member.name());
    }
  }

  /** Reads the header of a member's or an unknown field, if that is the next. */
  boolean takeField(@Nullable StructOrigin origin, int member, int fieldId, int wire) {
    int start = position;
    int previousId = id;
    if (!takeField(fieldId, wire)) {
      return false;
    } else if (origin != null) {
      origin.addField(member, start, previousId);
    }
    return true;
  }

  void metUnknownField(@Nullable StructOrigin origin) {
    if (origin == null) {
      if (mode == Mode.KEY) {
        throw lostInKey();
      }
      droppedFields++;
    }
  }

  void store(
      @Nullable Object[] values,
      @Nullable StructOrigin origin,
      StructMember member,
      @Nullable Object value) {
    values[member.index()] = value == null ? StructBinding.NO_SYMBOL : value;
    if (hasMetUnknownSymbol && origin != null) {
      origin.addUnknownSymbolIn(member);
    }
    hasMetUnknownSymbol = false;
  }

  private Object create(
      StructBinding binding,
      IdlStruct written,
      StructMember[] toFinish,
      @Nullable Object[] values,
      @Nullable StructOrigin origin) {
    int set = 0;
    @Nullable Object[] snapshots = values;
    for (StructMember member : toFinish) {
      int index = member.index();
      Object value = values[index];
      if (value == null) {
        value = snapshots[index] = values[index] = absent(binding, member, written);
      } else if (value != StructBinding.NO_SYMBOL) {
        set++;
      } else if (!binding.fillsItself()) {
        value = snapshots[index] = values[index] = null;
      }
      Object taken = origin == null ? value : member.snapshot().take(value);
      if (taken != value) {
        snapshots = snapshots == values ? values.clone() : snapshots;
        snapshots[index] = taken;
      }
    }
    if (binding.struct.isUnion && set > 1) {
      throw new Fault("the reader's union cannot hold " + set + " members");
    }
    Object value = binding.create(values, origin != null ? origin : UnknownFields.none());
    if (origin != null) {
      origin.snapshots = snapshots;
      origin.value = value;
    }
    return value;
  }

  private @Nullable Object absent(StructBinding binding, StructMember member, IdlStruct written) {
    try {
      Field field = written.field(member.id());
      if ((field != null && field.isRequired() && !written.isUnion) || binding.needs(member)) {
        throw new Fault("the record lacks this required field");
      }
      return binding.fillsItself() ? null : binding.absent(member, written, this);
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  /** A new value each time, as the application may change it. */
  @Nullable Object readDefault(ThriftCodec codec, IdlStruct struct, Field field) {
    ProtocolReader in = DefaultValues.open(struct, field);
    StructReader reader =
        new StructReader(
            in, new ThriftMessage(in, message.schema, message.dropping), keeps ? mode : Mode.DROP);
    // A default may hold structs that have defaults of their own.
    reader.defaultBytesLeft = defaultBytesLeft - in.bytes.length;
    if (reader.defaultBytesLeft < 0) {
      throw new Fault("the schema's defaults are too large for a record of this size");
    }
    Object value = codec.read(reader, field.type());
    defaultBytesLeft = reader.defaultBytesLeft;
    return value;
  }

  /**
   * A map's entry that the reader cannot show is kept as bytes, which must hold nothing dropped.
   */
  void leftOutEntry(int droppedBefore) {
    if (hasOrigin && droppedFields > droppedBefore) {
      throw new Fault(
          "an entry with an enum value that the reader lacks can only be kept whole, and it holds"
              + " a struct whose unknown fields are to be dropped");
    }
  }

  void metDisallowed(Object value) {
    if (keeps) {
      message.disallowed = message.disallowed.isEmpty() ? new HashSet<>() : message.disallowed;
      message.disallowed.add(value);
    }
  }

  void metSpelling(Object value, String text) {
    message.spellings = message.spellings.isEmpty() ? new HashMap<>() : message.spellings;
    message.spellings.putIfAbsent(value, text);
  }

  /** A copy of the bytes being read that never changes, if the mode keeps unknown fields. */
  byte[] keptBytes() {
    return message.bytes;
  }

  boolean keepsUnknown() {
    return keeps;
  }

  boolean isKey() {
    return mode == Mode.KEY;
  }

  void metUnknownSymbol() {
    if (mode == Mode.KEY) {
      throw lostInKey();
    }
    hasMetUnknownSymbol = true;
  }

  void metUnordered() {
    if (keeps && message.firstUnordered < 0) {
      message.firstUnordered = position;
    }
  }

  void expectElements(int wire, IdlType declared, int size) {
    if (wire != declared.wire()) {
      if (size > 0) {
        throw undeclared();
      }
      irregular |= wire != TType.STOP || !compact;
    }
  }

  private static Fault undeclared() {
    return new Fault("the bytes hold another type than the writer's schema declares");
  }

  private static Fault lostInKey() {
    return new Fault("the key has a field or value that its type lacks, and keys do not carry");
  }
}
