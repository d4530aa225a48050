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
public final class StructReader {
  private static final int DEFAULTS_AT_LEAST = 1 << 20;
  private static final int DEFAULTS_FOR_EACH_BYTE = 256;

  public ProtocolReader in;

  /** Whether the field being read has had an enum value that the reader lacks. */
  boolean hasMetUnknownSymbol;

  /** How many unknown fields were skipped in structs that keep none. */
  int droppedFields;

  private ThriftMessage message;
  private Mode mode;
  private boolean keeps;
  private long defaultBytesLeft;
  private long fieldsLeft;

  /** The origin of the struct being read, if it keeps its unknown fields. */
  private @Nullable StructOrigin current;

  public StructReader(ProtocolReader in, ThriftMessage message, Mode mode) {
    this.in = in;
    this.message = message;
    this.mode = mode;
    this.keeps = mode.keepsUnknown();
    this.fieldsLeft = FieldBudget.of(message.bytes.length);
    this.defaultBytesLeft =
        DEFAULTS_AT_LEAST + (long) DEFAULTS_FOR_EACH_BYTE * message.bytes.length;
  }

  public Object read(StructBinding binding, IdlStruct written) {
    return read(
        binding,
        written,
        keeps && !message.drops(binding.type) ? new StructOrigin(message, written, binding) : null);
  }

  /** Fills in the origin, if there is one. */
  public Object read(StructBinding binding, IdlStruct written, @Nullable StructOrigin origin) {
    in.enter();
    fieldsLeft = FieldBudget.spend(fieldsLeft, binding.inIdOrder.length);
    StructOrigin parent = current;
    boolean parentsSymbol = hasMetUnknownSymbol;
    current = origin;
    @Nullable Object[] values = new Object[binding.inIdOrder.length + 1];
    int id = 0;
    int count = 0;
    boolean inRun = false;
    for (int start = in.position, wire; (wire = in.field(id)) != TType.STOP; start = in.position) {
      StructMember member = binding.member(in.id);
      if (origin != null && (member != null || !inRun)) {
        origin.addStep(member == null ? StructOrigin.UNKNOWN : member.index(), start, id);
      }
      id = in.id;
      inRun = member == null;
      count++;
      try {
        if (member != null) {
          readMember(member, written, wire, values);
        } else if (mode == Mode.KEY) {
          throw lostInKey();
        } else {
          droppedFields += origin == null ? 1 : 0;
          in.skip(wire);
        }
      } catch (Fault fault) {
        throw fault.in(member == null ? written.nameOf(id) : member.name());
      }
    }
    if ((written.isUnion || binding.needsOneField) && count != 1) {
      throw new Fault("a union has " + count + " members set, and needs one");
    }
    if (origin != null) {
      origin.addStep(StructOrigin.UNKNOWN, in.position - 1, id);
    }
    Object value = create(binding, written, values, origin);
    current = parent;
    hasMetUnknownSymbol = parentsSymbol;
    in.leave();
    return value;
  }

  /** Spares most values a call through the interface. */
  public @Nullable Object read(ThriftCodec codec, IdlType written) {
    return codec instanceof BaseTypeCodec leaf
        ? leaf.read(this, written)
        : codec.read(this, written);
  }

  private void readMember(
      StructMember member, IdlStruct written, int wire, @Nullable Object[] values) {
    Field field = written.field(member.id());
    if (field == null) {
      throw new Fault("the bytes hold this field, but the writer's schema does not declare it");
    } else if (field.wire() != wire) {
      throw undeclared();
    }
    if (values[member.index()] != null) {
      throw new Fault("the field occurs twice");
    }
    hasMetUnknownSymbol = false;
    Object value = read(member.codec(), field.type());
    values[member.index()] = value == null ? StructBinding.NO_SYMBOL : value;
    if (hasMetUnknownSymbol && current != null) {
      current.addUnknownSymbolIn(member);
    }
  }

  private Object create(
      StructBinding binding,
      IdlStruct written,
      @Nullable Object[] values,
      @Nullable StructOrigin origin) {
    int set = 0;
    for (StructMember member : binding.inIdOrder) {
      Object value = values[member.index()];
      if (value == null) {
        value = values[member.index()] = absent(binding, member, written);
      } else if (value == StructBinding.NO_SYMBOL) {
        values[member.index()] = binding.fillsItself() ? value : null;
        continue;
      } else {
        set++;
      }
      if (origin != null) {
        origin.snapshots[member.index()] = member.snapshot().take(value);
      }
    }
    if (binding.struct.isUnion && set > 1) {
      throw new Fault("the reader's union cannot hold " + set + " members");
    }
    Object value = binding.create(values, origin != null ? origin : UnknownFields.none());
    if (origin != null) {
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
    ProtocolReader bytes = DefaultValues.open(struct, field);
    StructReader reader =
        new StructReader(
            bytes,
            new ThriftMessage(bytes, message.schema, message.dropping),
            keeps ? mode : Mode.DROP);
    // A default may hold structs that have defaults of their own.
    reader.defaultBytesLeft = defaultBytesLeft - bytes.bytes.length;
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
    if (current != null && droppedFields > droppedBefore) {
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
      message.firstUnordered = in.position;
    }
  }

  void expectElements(int wire, IdlType declared, int size) {
    if (wire != declared.wire()) {
      if (size > 0) {
        throw undeclared();
      }
      in.irregular |= wire != TType.STOP || !in.compact;
    }
  }

  private static Fault undeclared() {
    return new Fault("the bytes hold another type than the writer's schema declares");
  }

  private static Fault lostInKey() {
    return new Fault("the key has a field or value that its type lacks, and keys do not carry");
  }
}
