package dev.carryover.benchmarks;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import example.workload.proto.Click;
import example.workload.proto.Order;
import example.workload.proto.Person;
import example.workload.proto.Telemetry;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.avro.generic.GenericRecord;

/** A {@link Workload}'s two generated classes: the writer's, and an older one. */
record ProtobufWorkload(Version writer, Version older) {
  private static final String NAME = Contender.NEW_NAME;

  /** A class, and how an application replaces its first field. */
  record Version(
      Message prototype, Parser<? extends Message> parser, Function<Object, Message> rename) {
    @SuppressWarnings("unchecked") // It is given only its own class's messages.
    static <M extends Message> Version of(M prototype, Function<M, Message> rename) {
      return new Version(
          prototype,
          prototype.getParserForType(),
          (Function<Object, Message>) (Function<?, ?>) rename);
    }

    Message parse(byte[] body) {
      try {
        return parser.parseFrom(body);
      } catch (InvalidProtocolBufferException e) {
        throw new IllegalStateException(e);
      }
    }

    byte[] republish(byte[] body) {
      return rename.apply(parse(body)).toByteArray();
    }
  }

  static ProtobufWorkload of(Workload workload) {
    return switch (workload) {
      case PERSON ->
          new ProtobufWorkload(
              Version.of(Person.getDefaultInstance(), m -> m.toBuilder().setUserName(NAME).build()),
              Version.of(
                  example.workload.proto.older.Person.getDefaultInstance(),
                  m -> m.toBuilder().setUserName(NAME).build()));
      case ORDER ->
          new ProtobufWorkload(
              Version.of(Order.getDefaultInstance(), m -> m.toBuilder().setId(NAME).build()),
              Version.of(
                  example.workload.proto.older.Order.getDefaultInstance(),
                  m -> m.toBuilder().setId(NAME).build()));
      case WIDE ->
          new ProtobufWorkload(
              Version.of(Click.getDefaultInstance(), m -> m.toBuilder().setId(NAME).build()),
              Version.of(
                  example.workload.proto.older.Click.getDefaultInstance(),
                  m -> m.toBuilder().setId(NAME).build()));
      case TELEMETRY ->
          new ProtobufWorkload(
              Version.of(
                  Telemetry.getDefaultInstance(), m -> m.toBuilder().setDeviceId(NAME).build()),
              Version.of(
                  example.workload.proto.older.Telemetry.getDefaultInstance(),
                  m -> m.toBuilder().setDeviceId(NAME).build()));
    };
  }

  /** The records that every format is timed with, as messages of the writer's class. */
  static List<Message> messages(Workload workload) {
    Message prototype = of(workload).writer.prototype;
    Apache avro = Apache.generic(workload.writer(), workload.writer());
    return Data.bodies(workload.writer()).stream()
        .map(body -> convert((GenericRecord) avro.decode(body), prototype.newBuilderForType()))
        .toList();
  }

  private static Message convert(GenericRecord record, Message.Builder out) {
    for (FieldDescriptor field : out.getDescriptorForType().getFields()) {
      Object value = record.get(field.getIndex());
      if (value instanceof Map<?, ?> map) {
        List<FieldDescriptor> parts = field.getMessageType().getFields();
        map.forEach(
            (key, item) ->
                out.addRepeatedField(
                    field,
                    out.newBuilderForField(field)
                        .setField(parts.get(0), key.toString())
                        .setField(parts.get(1), item.toString())
                        .build()));
      } else if (value instanceof List<?> items) {
        items.forEach(item -> out.addRepeatedField(field, convert(item, field, out)));
      } else if (value != null) {
        out.setField(field, convert(value, field, out));
      }
    }
    return out.build();
  }

  private static Object convert(Object value, FieldDescriptor field, Message.Builder owner) {
    return switch (field.getJavaType()) {
      case MESSAGE -> convert((GenericRecord) value, owner.newBuilderForField(field));
      case ENUM -> field.getEnumType().findValueByName(value.toString());
      case STRING -> value.toString();
      default -> value;
    };
  }
}
