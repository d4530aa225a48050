package dev.carryover.benchmarks;

import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import example.workload.proto.older.Click;
import example.workload.proto.older.Order;
import example.workload.proto.older.Person;
import example.workload.proto.older.Telemetry;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/** The records of {@link ProtobufBenchmark}, in an application that lacks the writer's classes. */
@State(Scope.Thread)
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class OlderProtobufBenchmark {
  @Param public Workload workload;

  List<byte[]> bodies;
  List<byte[]> payloads;

  /** What the older schema holds of each record, in two kinds of value. */
  List<Message> messages;

  List<Object> records;
  Kafka fresh;

  private Parser<? extends Message> older;
  private Parser<DynamicMessage> dynamic;
  private Kafka generated;
  private Kafka wrapped;
  private Kafka generic;
  private Kafka narrow;

  @Setup
  public void setUp() throws InvalidProtocolBufferException {
    var writer = new ProtobufBenchmark();
    writer.workload = workload;
    writer.setUp();
    bodies = writer.bodies;
    payloads = writer.payloads;
    Message prototype =
        switch (workload) {
          case PERSON -> Person.getDefaultInstance();
          case ORDER -> Order.getDefaultInstance();
          case WIDE -> Click.getDefaultInstance();
          case TELEMETRY -> Telemetry.getDefaultInstance();
        };
    older = prototype.getParserForType();
    dynamic =
        DynamicMessage.getDefaultInstance(writer.messages.get(0).getDescriptorForType())
            .getParserForType();
    generated = new Kafka(CarryoverSerde.of(prototype.getClass(), writer.config));
    wrapped = new Kafka(CarryoverSerde.wrapping(prototype.getClass(), writer.config));
    generic = new Kafka(CarryoverSerde.of(DynamicMessage.class, writer.config));
    narrow = new Kafka(CarryoverSerde.of(workload.readerRecord, writer.config));

    fresh =
        new Kafka(
            CarryoverSerde.of(
                workload.readerRecord, new Topic().config(Map.of("carryover.format", "protobuf"))));
    Kafka dropping = new Kafka(CarryoverSerde.dropping(workload.readerRecord, writer.config));
    records = payloads.stream().map(dropping::decode).toList();
    messages = new ArrayList<>();
    for (byte[] body : bodies) {
      messages.add(DiscardUnknownFieldsParser.wrap(older).parseFrom(body));
    }
  }

  private Message renamed(Object message) {
    return switch (workload) {
      case PERSON -> ((Person) message).toBuilder().setUserName(Contender.NEW_NAME).build();
      case ORDER -> ((Order) message).toBuilder().setId(Contender.NEW_NAME).build();
      case WIDE -> ((Click) message).toBuilder().setId(Contender.NEW_NAME).build();
      case TELEMETRY -> ((Telemetry) message).toBuilder().setDeviceId(Contender.NEW_NAME).build();
    };
  }

  private static Message renamedDynamic(DynamicMessage message) {
    return message.toBuilder()
        .setField(message.getDescriptorForType().findFieldByNumber(1), Contender.NEW_NAME)
        .build();
  }

  byte[] throughBare(byte[] body) throws InvalidProtocolBufferException {
    return renamed(older.parseFrom(body)).toByteArray();
  }

  byte[] throughGenerated(byte[] payload) {
    return generated.encode(renamed(generated.decode(payload)));
  }

  @SuppressWarnings("unchecked") // The contender wraps a message.
  byte[] throughWrapped(byte[] payload) {
    return wrapped.encode(((Carried<Object>) wrapped.decode(payload)).map(this::renamed));
  }

  byte[] throughBareDynamic(byte[] body) throws InvalidProtocolBufferException {
    return renamedDynamic(dynamic.parseFrom(body)).toByteArray();
  }

  byte[] throughDynamic(byte[] payload) {
    return generic.encode(renamedDynamic((DynamicMessage) generic.decode(payload)));
  }

  @Benchmark
  public void republishBare(Blackhole sink) throws InvalidProtocolBufferException {
    for (byte[] body : bodies) {
      sink.consume(throughBare(body));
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
  public void dynamicBare(Blackhole sink) throws InvalidProtocolBufferException {
    for (byte[] body : bodies) {
      sink.consume(throughBareDynamic(body));
    }
  }

  @Benchmark
  public void dynamicMessage(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughDynamic(payload));
    }
  }

  @Benchmark
  public void decodeBare(Blackhole sink) throws InvalidProtocolBufferException {
    for (byte[] body : bodies) {
      sink.consume(older.parseFrom(body));
    }
  }

  @Benchmark
  public void decodeRecord(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(narrow.decode(payload));
    }
  }

  @Benchmark
  public void encodeBare(Blackhole sink) {
    for (Message message : messages) {
      sink.consume(message.toByteArray());
    }
  }

  @Benchmark
  public void encodeRecord(Blackhole sink) {
    for (Object record : records) {
      sink.consume(fresh.encode(record));
    }
  }
}
