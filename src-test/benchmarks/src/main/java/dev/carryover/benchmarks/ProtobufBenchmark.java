package dev.carryover.benchmarks;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import example.workload.proto.Click;
import example.workload.proto.Order;
import example.workload.proto.Person;
import example.workload.proto.Telemetry;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.generic.GenericRecord;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The records of each {@link Workload} in Protobuf, beside protobuf-java's generated code. */
@State(Scope.Thread)
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ProtobufBenchmark {
  @Param public Workload workload;

  List<Message> messages;
  List<byte[]> bodies;
  List<byte[]> payloads;

  Map<String, Object> config;

  private Parser<? extends Message> parser;
  private Kafka generated;
  private Kafka wrapped;
  private Kafka narrow;

  @Setup
  public void setUp() {
    Message prototype =
        switch (workload) {
          case PERSON -> Person.getDefaultInstance();
          case ORDER -> Order.getDefaultInstance();
          case WIDE -> Click.getDefaultInstance();
          case TELEMETRY -> Telemetry.getDefaultInstance();
        };
    parser = prototype.getParserForType();
    Apache avro = Apache.generic(workload.writer(), workload.writer());
    bodies =
        Data.bodies(workload.writer()).stream()
            .map(
                body ->
                    convert((GenericRecord) avro.decode(body), prototype.newBuilderForType())
                        .toByteArray())
            .toList();
    messages = bodies.stream().map(this::parse).toList();

    config = Map.of("schema.registry.url", "mock://" + UUID.randomUUID());
    generated = new Kafka(CarryoverSerde.of(prototype.getClass(), config));
    wrapped = new Kafka(CarryoverSerde.wrapping(prototype.getClass(), config));
    narrow = new Kafka(CarryoverSerde.of(workload.readerRecord, config));
    payloads = messages.stream().map(generated::encode).toList();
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

  Message parse(byte[] body) {
    try {
      return parser.parseFrom(body);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  Message renamed(Object message) {
    return switch (workload) {
      case PERSON -> ((Person) message).toBuilder().setUserName(Contender.NEW_NAME).build();
      case ORDER -> ((Order) message).toBuilder().setId(Contender.NEW_NAME).build();
      case WIDE -> ((Click) message).toBuilder().setId(Contender.NEW_NAME).build();
      case TELEMETRY -> ((Telemetry) message).toBuilder().setDeviceId(Contender.NEW_NAME).build();
    };
  }

  byte[] throughGenerated(byte[] payload) {
    return generated.encode(renamed(generated.decode(payload)));
  }

  @SuppressWarnings("unchecked") // The contender wraps a message.
  byte[] throughWrapped(byte[] payload) {
    return wrapped.encode(((Carried<Object>) wrapped.decode(payload)).map(this::renamed));
  }

  byte[] throughRecord(byte[] payload) {
    return narrow.encode(Contender.renamed(narrow.decode(payload)));
  }

  @Benchmark
  public void encodeBare(Blackhole sink) {
    for (Message message : messages) {
      sink.consume(message.toByteArray());
    }
  }

  @Benchmark
  public void encodeGenerated(Blackhole sink) {
    for (Object message : messages) {
      sink.consume(generated.encode(message));
    }
  }

  @Benchmark
  public void decodeBare(Blackhole sink) {
    for (byte[] body : bodies) {
      sink.consume(parse(body));
    }
  }

  @Benchmark
  public void decodeGenerated(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(generated.decode(payload));
    }
  }

  @Benchmark
  public void republishBare(Blackhole sink) {
    for (byte[] body : bodies) {
      sink.consume(renamed(parse(body)).toByteArray());
    }
  }

  @Benchmark
  public void republishGenerated(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughGenerated(payload));
    }
  }

  @Benchmark
  public void republishWrapped(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughWrapped(payload));
    }
  }

  @Benchmark
  public void republishRecord(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughRecord(payload));
    }
  }
}
