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
  private static final int MAX_VARINT = 10;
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
      buffer[position++] = 0;
    } else {
      putRange(indexes, 0, indexes.length);
    }
  }

  /** The message as its own code writes it, in the array that Kafka will get. */
  public ProtobufBody(ProtoSchema schema, Message message, boolean sortsMaps) {
    super(bytesOf(schema, message, sortsMaps));
    this.schema = schema;
  }

  /** Copying from the thread's buffer is faster than asking a message for its size first. */
  private static byte[] bytesOf(ProtoSchema schema, Message message, boolean sortsMaps) {
    ProtobufBody scratch = new ProtobufBody(schema);
    if (!scratch.putIfItFits(message, sortsMaps)) {
      scratch.reserve(message.getSerializedSize());
      if (!scratch.putIfItFits(message, sortsMaps)) {
        throw new Fault("the message is not of the size that it states");
      }
    }
    return scratch.finish(0);
  }

  private boolean putIfItFits(Message message, boolean sortsMaps) {
    CodedOutputStream out =
        CodedOutputStream.newInstance(buffer, position, buffer.length - position);
    if (sortsMaps) {
      out.useDeterministicSerialization();
    }
    try {
      message.writeTo(out);
    } catch (IOException outOfSpace) {
      return false;
    }
    position += out.getTotalBytesWritten();
    return true;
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
    position = putTag(reserve(MAX_VARINT), number, wireType);
  }

  /** Writes a tag into the buffer, which has room for it, and returns where it ends. */
  private int putTag(byte[] out, int number, int wireType) {
    int tag = number << 3 | wireType;
    if (tag >>> 7 != 0) {
      return putVarint(out, position, Integer.toUnsignedLong(tag));
    }
    out[position] = (byte) tag;
    return position + 1;
  }

  public void putNumber(int number, int wireType, long bits) {
    byte[] out = reserve(2 * MAX_VARINT);
    position = putNumber(out, putTag(out, number, wireType), wireType, bits);
  }

  public void putNumber(int wireType, long bits) {
    position = putNumber(reserve(MAX_VARINT), position, wireType, bits);
  }

  private static int putNumber(byte[] out, int at, int wireType, long bits) {
    if (wireType == WireInput.VARINT) {
      return putVarint(out, at, bits);
    }
    Cursor.LONG.set(out, at, bits);
    return at + (wireType == WireInput.FIXED64 ? 8 : 4);
  }

  public void putBytes(int number, byte[] bytes) {
    byte[] out = reserve(2 * MAX_VARINT);
    position = putVarint(out, putTag(out, number, WireInput.SIZED), bytes.length);
    putRange(bytes, 0, bytes.length);
  }

  public void putText(int number, String text) {
    byte[] out = reserve(MAX_VARINT + Cursor.SHORT_TEXT);
    int at = putTag(out, number, WireInput.SIZED);
    if (copyShortAscii(text, out, at + 1)) {
      out[at] = (byte) text.length();
      position = at + 1 + text.length();
    } else {
      putBytes(number, utf8(text));
    }
  }

  /** Begins a sized value or a group, and returns the mark to {@link #end} it with. */
  public int begin(int number, int wireType) {
    position =
        putTag(reserve(MAX_VARINT), number, wireType) + (wireType == WireInput.SIZED ? 1 : 0);
    return position;
  }

  public void end(int number, int wireType, int mark) {
    if (wireType == WireInput.GROUP) {
      putTag(number, WireInput.GROUP_END);
      return;
    }
    // One byte was left for the length. Longer content moves up, which beats sizing it first.
    int length = position - mark;
    if (length < 0x80) {
      buffer[mark - 1] = (byte) length;
      return;
    }
    int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
    byte[] bytes = reserve(more);
    System.arraycopy(bytes, mark, bytes, mark + more, length);
    position += more;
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
