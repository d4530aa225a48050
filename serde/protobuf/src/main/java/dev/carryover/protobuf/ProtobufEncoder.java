package dev.carryover.protobuf;

import com.google.protobuf.AbstractMessage;
import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.protobuf.message.MessageWriter;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.record.ProtoRecordEncoder;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Hands a value to the writer of its kind. */
final class ProtobufEncoder implements Encoder {
  private final Options options;
  private final MessageWriter messages;
  private final ProtoRecordEncoder records;

  ProtobufEncoder(Options options) {
    this.options = options;
    this.messages = new MessageWriter(options);
    this.records = new ProtoRecordEncoder(options);
  }

  @Override
  public ProtobufBody write(@Nullable Object value, @Nullable Origin origin) {
    // Testing for the class is faster than for the interface.
    if (!(value instanceof AbstractMessage message)) {
      return records.write(nonNull(value), origin, null, null);
    }
    try {
      return messages.write(message, originOfMessage(origin));
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, message.getDescriptorForType());
    }
  }

  @Override
  public Body write(
      @Nullable Object value, @Nullable Origin origin, ParsedSchema schema, boolean strict) {
    Consumer<String> dropped = options.dropped();
    if (dropped == null) {
      return write(value, origin, schema, strict, null);
    }
    List<String> unplaced = new ArrayList<>();
    Body body = write(value, origin, schema, strict, unplaced);
    unplaced.stream().distinct().forEach(dropped);
    return body;
  }

  @Override
  public Body writeWhole(@Nullable Object value, @Nullable Origin origin, ParsedSchema schema) {
    return write(value, origin, schema, false, null);
  }

  private Body write(
      @Nullable Object value,
      @Nullable Origin origin,
      ParsedSchema schema,
      boolean strict,
      @Nullable List<String> unplaced) {
    if (!(schema instanceof ProtoSchema file)) {
      throw schema.cannotHoldValueOf("Protobuf");
    }
    if (!(value instanceof AbstractMessage message)) {
      return records.write(nonNull(value), origin, file, unplaced);
    }
    try {
      return messages.write(message, originOfMessage(origin), file, strict, unplaced);
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, message.getDescriptorForType());
    }
  }

  /**
   * The latest, grown by what the natural schema adds. A registry may refuse the natural one only
   * because it lacks a message type or a oneof's member that an earlier record carried.
   */
  @Override
  public @Nullable ParsedSchema successorOf(
      ParsedSchema latest, @Nullable Object value, @Nullable Origin origin) {
    if (!(latest instanceof ProtoSchema file) || !followsAWriter(value, origin)) {
      return null;
    }
    try {
      ProtobufBody body = write(value, origin).settled();
      Descriptor natural = body.schema().message();
      body.release();
      ProtoSchema merged = new ProtoSchemaMerger(file.forType(natural).message(), natural).build();
      writeWhole(value, origin, merged).release();
      return merged;
    } catch (DoesNotFitSchemaException clash) {
      return null;
    }
  }

  /** If not, the natural schema is the application's own, and a refusal of it must stand. */
  private boolean followsAWriter(@Nullable Object value, @Nullable Origin origin) {
    return value instanceof AbstractMessage
        ? originOfMessage(origin) != null
        : records.holdsReadRecord(nonNull(value), origin);
  }

  @Override
  public String typeName(@Nullable Object value, @Nullable Origin origin) {
    return value instanceof AbstractMessage message
        ? messages.typeName(message, originOfMessage(origin))
        : records.typeName(nonNull(value), origin);
  }

  private @Nullable ProtobufOrigin originOfMessage(@Nullable Origin origin) {
    return options.mode().keepsUnknown() ? Origin.ofWrapper(ProtobufOrigin.class, origin) : null;
  }

  private static Object nonNull(@Nullable Object value) {
    if (value == null) {
      throw new Fault("the value is null, which no Protobuf message can be");
    }
    return value;
  }
}
