package dev.carryover.thrift;

import dev.carryover.UnknownFields;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import java.util.HashSet;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** Reads one message, and notes where its unknown fields are if the mode keeps them. */
final class StructReader {
  private static final int DEFAULTS_AT_LEAST = 1 << 20;
  private static final int DEFAULTS_FOR_EACH_BYTE = 256;

  Input in;

  /** Whether the field being read has had an enum value that the reader lacks. */
  boolean hasMetUnknownSymbol;

  /** How many unknown fields were skipped in structs that keep none. */
  int droppedFields;

  private Message message;
  private Mode mode;
  private boolean keeps;
  private long defaultBytesLeft;

  /** That of the struct being read, if it keeps its unknown fields. */
  private @Nullable Span current;

  StructReader(Input in, Message message, Mode mode) {
    this.in = in;
    this.message = message;
    this.mode = mode;
    this.keeps = mode.keepsUnknown();
    this.defaultBytesLeft =
        DEFAULTS_AT_LEAST + (long) DEFAULTS_FOR_EACH_BYTE * message.bytes.length;
  }

  Object read(Shape shape, Struct written) {
    return read(
        shape, written, keeps && !message.drops(shape) ? new Span(message, written, shape) : null);
  }

  /** Fills in the span, if there is one. */
  Object read(Shape shape, Struct written, @Nullable Span span) {
    in.enter();
    Span parent = current;
    boolean parentsSymbol = hasMetUnknownSymbol;
    current = span;
    @Nullable Object[] values = new Object[shape.inIdOrder.length + 1];
    int id = 0;
    int count = 0;
    boolean inRun = false;
    for (int start = in.position, wire; (wire = in.field(id)) != TType.STOP; start = in.position) {
      Member member = shape.member(in.id);
      if (span != null && (member != null || !inRun)) {
        span.addStep(member == null ? Span.UNKNOWN : member.index(), start, id);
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
          droppedFields += span == null ? 1 : 0;
          in.skip(wire);
        }
      } catch (Fault fault) {
        throw fault.in(member == null ? written.nameOf(id) : member.name());
      }
    }
    if (written.isUnion && count != 1) {
      throw new Fault("a union has " + count + " members set, and needs one");
    }
    if (span != null) {
      span.addStep(Span.UNKNOWN, in.position - 1, id);
    }
    Object value = create(shape, written, values, span);
    current = parent;
    hasMetUnknownSymbol = parentsSymbol;
    in.leave();
    return value;
  }

  /** Spares most values a call through the interface. */
  @Nullable Object read(Codec codec, Type written) {
    return codec instanceof Leaf leaf ? leaf.read(this, written) : codec.read(this, written);
  }

  private void readMember(Member member, Struct written, int wire, @Nullable Object[] values) {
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
    values[member.index()] = value == null ? Shape.NO_SYMBOL : value;
    if (hasMetUnknownSymbol && current != null) {
      current.addUnknownSymbolIn(member);
    }
  }

  private Object create(
      Shape shape, Struct written, @Nullable Object[] values, @Nullable Span span) {
    int set = 0;
    for (Member member : shape.inIdOrder) {
      Object value = values[member.index()];
      if (value == null) {
        value = values[member.index()] = absent(shape, member, written);
      } else if (value == Shape.NO_SYMBOL) {
        values[member.index()] = shape.fillsItself() ? value : null;
        continue;
      } else {
        set++;
      }
      if (span != null) {
        span.snapshots[member.index()] = member.snapshot().take(value);
      }
    }
    if (shape.struct.isUnion && set > 1) {
      throw new Fault("the reader's union cannot hold " + set + " members");
    }
    Object value = shape.create(values, span != null ? span : UnknownFields.none());
    if (span != null) {
      span.value = value;
    }
    return value;
  }

  private @Nullable Object absent(Shape shape, Member member, Struct written) {
    try {
      Field field = written.field(member.id());
      if ((field != null && field.isRequired() && !written.isUnion) || shape.needs(member)) {
        throw new Fault("the record lacks this required field");
      }
      return shape.fillsItself() ? null : shape.absent(member, written, this);
    } catch (Fault fault) {
      throw fault.in(member.name());
    }
  }

  /** A new value each time, as the application may change it. */
  @Nullable Object readDefault(Codec codec, Struct struct, Field field) {
    Input bytes = struct.defaultOf(field);
    StructReader reader =
        new StructReader(
            bytes, new Message(bytes, message.schema, message.dropping), keeps ? mode : Mode.DROP);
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

  void expectElements(int wire, Type declared, int size) {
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
