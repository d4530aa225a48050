package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.ReaderShapes;
import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.support.Shared;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A writer's schema resolved against a reader's shape, and compiled. */
public final class AvroDecoder implements Decoder {
  private static final Shared<AvroDecoder> SHARED = new Shared<>();

  public final AvroSchema writer;
  public final AvroShape shape;
  final Mode mode;
  public final AvroLayouts layouts;

  /** For a top-level value that is no record. */
  public final AvroLayout whole;

  /** Whether to keep every message, and not only those whose values turn out to need theirs. */
  private boolean keepsMessages;

  private final ReadCompiler.Reader reader;
  private volatile ReadCompiler.@Nullable Reader plainReader;

  AvroDecoder(AvroSchema writer, AvroShape shape, Mode mode, Predicate<Class<?>> fillsPlace) {
    this(writer, writer.schema, shape, mode, fillsPlace);
  }

  /** For a type within the writer's schema, which may have another name than the shape. */
  AvroDecoder(
      AvroSchema writer, Schema wire, AvroShape shape, Mode mode, Predicate<Class<?>> fillsPlace) {
    this.writer = writer;
    this.shape = shape;
    this.mode = mode;
    this.layouts = new AvroLayouts(wire, shape, wire != writer.schema);
    this.whole = new AvroLayout(writer.schema, null);
    if (mode.keepsUnknown()) {
      layouts.prepareToCarry(mode, fillsPlace);
      CarryingRecordType.attach(layouts, writer, shape.schema());
    }
    this.keepsMessages = mode != Mode.CARRY || !hasAllThatTheWriterHas();
    this.reader = ReadCompiler.compile(wire, shape, layouts, mode);
  }

  /**
   * Whether the two have the same records with the same fields, so that none is carried or added.
   */
  private boolean hasAllThatTheWriterHas() {
    if (writer.schema.getType() != Schema.Type.RECORD) {
      return false;
    }
    for (AvroLayout layout : layouts.all()) {
      if (layout.carries || !layout.defaulted.isEmpty()) {
        return false;
      }
    }
    int records = 0;
    for (Schema type : SchemaTypes.within(shape.schema())) {
      records += type.getType() == Schema.Type.RECORD ? 1 : 0;
    }
    return records == layouts.all().size() && Blanks.needsNoValues(writer.schema);
  }

  /** An application that writes what it has read gains from copying bytes. Others gain nothing. */
  public void noteWritten() {
    if (!keepsMessages) {
      keepsMessages = true;
    }
  }

  /** Serdes that read one registry's schema in the same way get the same decoder. */
  public static AvroDecoder of(AvroSchema writer, Options options) {
    AvroShape shape = ReaderShapes.of(writer.schema, options);
    List<Boolean> places =
        new AvroLayouts(writer.schema, shape, false)
            .all().stream()
                .map(layout -> AvroLayouts.shapeOf(layout).type)
                .map(type -> type != null && options.fillsPlaceOf(type))
                .toList();
    return SHARED.get(
        List.of(
            Shared.same(writer.schema),
            Objects.hashCode(writer.provenance()),
            ReaderShapes.keyOf(shape, options),
            places),
        each ->
            each.writer.text().equals(writer.text())
                && Objects.equals(each.writer.provenance(), writer.provenance()),
        () -> new AvroDecoder(writer, shape, options.mode(), options::fillsPlaceOf));
  }

  @Override
  public @Nullable Object read(byte[] bytes, int start) {
    if (writer.schema.getType() == Schema.Type.BYTES) {
      return readBody(withLength(bytes, start), 0, false);
    }
    return readBody(bytes, start, false);
  }

  @Override
  public @Nullable Object readBorrowed(byte[] bytes, int start) {
    return keepsMessages
        ? read(Arrays.copyOf(bytes, bytes.length), start)
        : readBody(bytes, start, true);
  }

  @Override
  public int unknownFields() {
    return layouts.all().stream().mapToInt(layout -> layout.unknown.size()).sum();
  }

  @Override
  public int droppedFields() {
    return layouts.dropping().stream().mapToInt(layout -> layout.unknown.size()).sum();
  }

  private @Nullable Object readBody(byte[] bytes, int start, boolean isBorrowed) {
    if (!mode.keepsUnknown()) {
      return readAll(new AvroInput(bytes, start));
    }
    AvroMessage in = new AvroMessage(this, bytes, start);
    in.isBorrowed = isBorrowed;
    AvroSpan root = in.finish(readAll(in));
    return mode == Mode.WRAP ? root : root.value();
  }

  /** The top-level value as it was read, whatever the application has done to it since. */
  @Nullable Object readAgain(AvroSpan top) {
    ReadCompiler.Reader plain = plainReader;
    if (plain == null) {
      plain = ReadCompiler.plain(writer.schema, shape);
      plainReader = plain;
    }
    return plain.read(new AvroInput(top.source.bytes, top.start));
  }

  private @Nullable Object readAll(AvroInput in) {
    try {
      Object value = reader.read(in);
      int left = in.bytes.length - in.position;
      if (left != 0) {
        throw new Fault(
            left
                + " bytes are left over after the value; it may have been written with another schema");
      }
      return value;
    } catch (StackOverflowError e) {
      throw AvroInput.outOfStack();
    } catch (RuntimeException e) {
      throw named(Fault.of(e), writer.schema).atByte(in.position);
    }
  }

  /** Begins the fault's path with the top-level type. */
  public static Fault named(Fault fault, Schema root) {
    return root.getType() == Schema.Type.RECORD ? fault.in(root.getName()) : fault;
  }

  /** Confluent's serializers write top-level bytes without their length. */
  private static byte[] withLength(byte[] bytes, int start) {
    int length = bytes.length - start;
    byte[] prefix = new byte[10];
    int prefixLength = AvroOutput.putLong(prefix, 0, length);
    byte[] body = Arrays.copyOf(prefix, prefixLength + length);
    System.arraycopy(bytes, start, body, prefixLength, length);
    return body;
  }
}
