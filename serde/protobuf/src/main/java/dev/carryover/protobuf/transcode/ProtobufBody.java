package dev.carryover.protobuf.transcode;

import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Body;
import dev.carryover.spi.Cursor;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A body being written in Protobuf's wire format, after its message indexes. */
public final class ProtobufBody extends Body {
  private static final BoundedCache<List<?>, ProtoSchema> RELAXED = new BoundedCache<>();

  private ProtoSchema schema;
  private boolean undeclared;
  private @Nullable Set<FieldDescriptor> zeros;
  private @Nullable Supplier<ProtobufBody> settling;
  private boolean mayRelax;
  private @Nullable Set<FieldDescriptor> lost;

  public ProtobufBody(ProtoSchema schema) {
    this.schema = schema;
    byte[] indexes = schema.indexes();
    if (indexes.length == 1) {
      putVarint(0);
    } else {
      putRange(indexes, 0, indexes.length);
    }
  }

  /** The message as its own code writes it, straight into the array that Kafka will get. */
  public ProtobufBody(ProtoSchema schema, Message message, boolean sortsMaps) {
    super(new byte[START + schema.indexes().length + message.getSerializedSize()]);
    this.schema = schema;
    int start = START + framed();
    if (framed() > 1) {
      System.arraycopy(schema.indexes(), 0, buffer, START, framed());
    }
    CodedOutputStream out = CodedOutputStream.newInstance(buffer, start, position - start);
    if (sortsMaps) {
      out.useDeterministicSerialization();
    }
    try {
      message.writeTo(out);
    } catch (IOException e) {
      throw new Fault("the message is not of the size that it states", e);
    }
  }

  @Override
  public ProtoSchema schema() {
    return schema;
  }

  @Override
  public int framed() {
    return schema.indexes().length;
  }

  @Override
  public boolean hasUndeclared() {
    return undeclared;
  }

  public ProtobufBody withUndeclared(boolean has) {
    undeclared = has;
    return this;
  }

  /**
   * Takes the other schema in place of its own if the bytes mean the same there, and tells whether
   * it did.
   */
  public boolean becomes(ProtoSchema other) {
    boolean same = other.canStandFor(schema);
    if (same) {
      schema = other;
    }
    return same;
  }

  /** The same for a message's own bytes, if the other schema declares its unknown fields. */
  public boolean becomesWhole(ProtoSchema other) {
    boolean same =
        Arrays.equals(schema.indexes(), other.indexes())
            && DeclaredFieldsCheck.of(schema.message(), other.message()).holds(message());
    if (same) {
      schema = other;
      undeclared = false;
    }
    return same;
  }

  /**
   * Gives the body to send if no version of the subject declares all of this one's unknown fields.
   * It is made only then, since that takes another pass.
   */
  public ProtobufBody settledBy(Supplier<ProtobufBody> rest) {
    settling = rest;
    return this;
  }

  @Override
  public boolean isWholeUnder(ParsedSchema version) {
    return settling != null
        && version instanceof ProtoSchema file
        && becomesWhole(file.forType(schema.message()));
  }

  @Override
  public ProtobufBody settled() {
    return settling == null ? this : settling.get();
  }

  void noteZero(FieldDescriptor own) {
    zeros = zeros != null ? zeros : new HashSet<>();
    zeros.add(own);
  }

  /** The value's fields that hold a zero which was set, and which the schema takes for none. */
  public Set<FieldDescriptor> zeros() {
    return zeros != null ? zeros : Set.of();
  }

  public int position() {
    return position;
  }

  /** What was written since the mark. It is valid until the next write or the release. */
  private ByteRange since(int mark) {
    return new ByteRange(buffer, mark, position);
  }

  public ByteRange message() {
    return since(START + framed());
  }

  public void putTag(int number, int wireType) {
    putVarint(Integer.toUnsignedLong(number << 3 | wireType));
  }

  private void putVarint(long value) {
    if (value >>> 7 == 0) {
      reserve(1)[position++] = (byte) value;
    } else {
      position = putVarint(reserve(10), position, value);
    }
  }

  public void putNumber(int wireType, long bits) {
    if (wireType == WireInput.VARINT) {
      position = putVarint(reserve(10), position, bits);
    } else {
      Cursor.LONG.set(reserve(8), position, bits);
      position += wireType == WireInput.FIXED64 ? 8 : 4;
    }
  }

  public void putBytes(int number, byte[] bytes) {
    putTag(number, WireInput.SIZED);
    putSized(bytes);
  }

  private void putSized(byte[] bytes) {
    putVarint(bytes.length);
    putRange(bytes, 0, bytes.length);
  }

  public void putText(int number, String text) {
    putTag(number, WireInput.SIZED);
    byte[] out = reserve(Cursor.SHORT_TEXT + 1);
    if (copyShortAscii(text, out, position + 1)) {
      out[position] = (byte) text.length();
      position += text.length() + 1;
    } else {
      putSized(utf8(text));
    }
  }

  /** Begins a sized value or a group, and returns the mark to {@link #end} it with. */
  public int begin(int number, int wireType) {
    putTag(number, wireType);
    if (wireType == WireInput.SIZED) {
      putVarint(0);
    }
    return position;
  }

  public void end(int number, int wireType, int mark) {
    if (wireType == WireInput.GROUP) {
      putTag(number, WireInput.GROUP_END);
      return;
    }
    // One byte was left for the length. Longer content moves up, which beats sizing it first.
    int length = position - mark;
    int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
    if (more > 0) {
      byte[] bytes = reserve(more);
      System.arraycopy(bytes, mark, bytes, mark + more, length);
      position += more;
    }
    for (int i = 0; i <= more; i++) {
      buffer[mark - 1 + i] = (byte) (((length >>> (7 * i)) & 0x7F) | (i < more ? 0x80 : 0));
    }
  }

  /** Writes the bytes at an earlier position, before what is there. */
  void insert(int at, byte[] bytes, int from, int to) {
    byte[] out = reserve(to - from);
    System.arraycopy(out, at, out, at + to - from, position - at);
    System.arraycopy(bytes, from, out, at, to - from);
    position += to - from;
  }

  /** Lets required fields be lost on purpose, for a caller that goes on with {@link #relaxed}. */
  public ProtobufBody mayRelax() {
    mayRelax = true;
    return this;
  }

  /** The body under a schema that no longer requires the fields that were removed or dropped. */
  public ProtobufBody relaxed() {
    Set<FieldDescriptor> fields = lost;
    if (fields == null) {
      return this;
    }
    return framedFor(
        RELAXED.get(
            List.of(schema, fields),
            unused -> ProtoSchemaMerger.withOptional(schema.message(), schema.message(), fields)));
  }

  @Override
  public ProtobufBody framedFor(ParsedSchema other) {
    ProtobufBody out = new ProtobufBody((ProtoSchema) other);
    out.putRange(buffer, START + framed(), position);
    release();
    return out;
  }

  /** Fails unless the message written since the mark has every field that its type requires. */
  public void checkRequired(int mark, List<FieldDescriptor> required, IntPredicate lostOnPurpose) {
    if (required.isEmpty()) {
      return;
    }
    Set<Integer> present = new HashSet<>();
    for (WireInput in = since(mark).input(); in.hasMore(); ) {
      int tag = in.tag();
      present.add(tag >>> 3);
      in.skip(tag);
    }
    for (FieldDescriptor field : required) {
      if (present.contains(field.getNumber())) {
        continue;
      }
      if (!mayRelax || !lostOnPurpose.test(field.getNumber())) {
        throw new DoesNotFitSchemaException("the schema requires this field, which has no value")
            .in(field.getName());
      }
      lost = lost != null ? lost : new HashSet<>();
      lost.add(field);
    }
  }
}
