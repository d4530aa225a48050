package dev.carryover.avro;

import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** A writer's schema resolved against a reader's shape, and compiled. */
final class Reading implements Decoder {
  final AvroSchema writer;
  final Shape shape;
  final Mode mode;
  final Layouts layouts;

  /** For a top-level value that is no record. */
  private final Layout whole;

  private final ReadCompiler.Reader reader;
  private volatile ReadCompiler.@Nullable Reader plainReader;

  Reading(AvroSchema writer, Shape shape, Mode mode, Predicate<Class<?>> fillsPlace) {
    this.writer = writer;
    this.shape = shape;
    this.mode = mode;
    this.layouts = new Layouts(writer.schema, shape);
    this.whole = new Layout(writer.schema, null);
    if (mode.keepsUnknown()) {
      layouts.prepareToCarry(mode, fillsPlace);
      View.attach(layouts, writer, shape.schema());
    }
    this.reader = ReadCompiler.compile(writer.schema, shape, layouts, mode);
  }

  @Override
  public @Nullable Object read(byte[] bytes, int start) {
    if (writer.schema.getType() == Schema.Type.BYTES) {
      return readBody(withLength(bytes, start), 0);
    }
    return readBody(bytes, start);
  }

  @Override
  public int unknownFields() {
    return layouts.all().stream().mapToInt(layout -> layout.unknown.size()).sum();
  }

  @Override
  public int droppedFields() {
    return layouts.dropping().stream().mapToInt(layout -> layout.unknown.size()).sum();
  }

  private @Nullable Object readBody(byte[] bytes, int start) {
    if (!mode.keepsUnknown()) {
      return readAll(new Input(bytes, start));
    }
    Span root = track(bytes, start);
    return mode == Mode.WRAP ? root : root.value();
  }

  /** The top-level value as it was read, whatever the application has done to it since. */
  @Nullable Object readAgain(Span top) {
    ReadCompiler.Reader plain = plainReader;
    if (plain == null) {
      plain = ReadCompiler.plain(writer.schema, shape);
      plainReader = plain;
    }
    return plain.read(new Input(top.source.bytes, top.start));
  }

  /** Reads a body and returns the span of its top-level value. */
  private Span track(byte[] bytes, int start) {
    Source source = new Source(this, bytes, start);
    TrackingInput in = new TrackingInput(source);
    Object value = readAll(in);
    Span root = in.last;
    if (root == null || root.value() != value) {
      root = new Span(source, whole, start);
      root.finish(value, in.position, in.marks);
    }
    root.top = true;
    source.irregular = in.irregular;
    return root;
  }

  private @Nullable Object readAll(Input in) {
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
      throw Input.outOfStack();
    } catch (RuntimeException e) {
      throw named(Fault.of(e), writer.schema).atByte(in.position);
    }
  }

  /** Begins the fault's path with the top-level type. */
  static Fault named(Fault fault, Schema root) {
    return root.getType() == Schema.Type.RECORD ? fault.in(root.getName()) : fault;
  }

  /** Confluent's serializers write top-level bytes without their length. */
  private static byte[] withLength(byte[] bytes, int start) {
    int length = bytes.length - start;
    byte[] prefix = new byte[10];
    int prefixLength = Output.putLong(prefix, 0, length);
    byte[] body = Arrays.copyOf(prefix, prefixLength + length);
    System.arraycopy(bytes, start, body, prefixLength, length);
    return body;
  }
}
