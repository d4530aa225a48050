package dev.carryover.protobuf;

import com.google.protobuf.AbstractMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.message.MessageWriter;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.record.ProtoRecordEncoder;
import dev.carryover.protobuf.record.ProtoSchemaDeriver;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Body;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigException;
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
  public Body write(@Nullable Object value, @Nullable Origin origin) {
    try {
      return value instanceof Record record
          ? records.write(record, origin, null, null)
          : messages.write(message(value), source(origin));
    } catch (RuntimeException | StackOverflowError e) {
      throw failure(e, value);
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
    try {
      return value instanceof Record record
          ? records.write(record, origin, file, unplaced)
          : messages.write(message(value), source(origin), file, strict, unplaced);
    } catch (RuntimeException | StackOverflowError e) {
      throw failure(e, value);
    }
  }

  @Override
  public String typeName(@Nullable Object value, @Nullable Origin origin) {
    return value instanceof Record record
        ? records.typeName(record, origin)
        : messages.typeName(message(value), source(origin));
  }

  private @Nullable ProtobufOrigin source(@Nullable Origin origin) {
    return options.mode().keepsUnknown() ? Origin.ofWrapper(ProtobufOrigin.class, origin) : null;
  }

  private static Message message(@Nullable Object value) {
    // Testing for the class is faster than for the interface.
    if (value instanceof AbstractMessage message) {
      return message;
    }
    throw new Fault(
        "Protobuf writes messages and Java records, and the value is "
            + (value == null ? "null" : "a " + value.getClass().getName()));
  }

  private static RuntimeException failure(Throwable thrown, @Nullable Object value) {
    if (thrown instanceof ConfigException e) {
      return e;
    }
    if (value instanceof Message message) {
      return WireInput.named(thrown, message.getDescriptorForType());
    }
    return value instanceof Record
        ? WireInput.named(thrown, ProtoSchemaDeriver.of(value.getClass()).own())
        : (RuntimeException) thrown;
  }
}
