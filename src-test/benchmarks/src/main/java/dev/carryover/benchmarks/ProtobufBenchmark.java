package dev.carryover.benchmarks;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.ProtobufWorkload.Version;
import example.workload.proto.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Protobuf beside protobuf-java's own code. The operations {@code generated}, {@code older}, {@code
 * dynamic} and {@code large} are each a republish. A decode also reads every field.
 */
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ProtobufBenchmark {
  /** The writer's records, and a registry that has their schema. */
  public abstract static class Input {
    ProtobufWorkload classes;
    Map<String, Object> config;
    List<byte[]> bodies;
    List<byte[]> payloads;
    Kafka generated;
    Kafka narrow;

    void load(Workload workload, List<Message> messages) {
      classes = ProtobufWorkload.of(workload);
      config = new Topic().config(Map.of());
      generated = new Kafka(CarryoverSerde.of(classes.writer().prototype().getClass(), config));
      narrow = new Kafka(CarryoverSerde.of(workload.readerRecord, config));
      bodies = messages.stream().map(Message::toByteArray).toList();
      payloads = messages.stream().map(generated::encode).toList();
    }

    byte[] throughRecord(byte[] payload) {
      return narrow.encode(Contender.renamed(narrow.decode(payload)));
    }

    static byte[] through(Kafka serde, Version version, byte[] payload) {
      return serde.encode(version.rename().apply(serde.decode(payload)));
    }
  }

  @State(Scope.Thread)
  public static class Each extends Input {
    @Param public Workload workload;

    /** The class with which protobuf-java republishes faster: see its other two rows. */
    Version faster;

    Kafka older;
    Kafka wrapped;

    @Setup
    public void setUp() {
      load(workload, ProtobufWorkload.messages(workload));
      faster = workload == Workload.TELEMETRY ? classes.older() : classes.writer();
      older = new Kafka(CarryoverSerde.of(classes.older().prototype().getClass(), config));
      wrapped = new Kafka(CarryoverSerde.wrapping(classes.older().prototype().getClass(), config));
    }

    @SuppressWarnings("unchecked") // The serde wraps a message.
    byte[] throughWrapped(byte[] payload) {
      return wrapped.encode(
          ((Carried<Object>) wrapped.decode(payload)).map(classes.older().rename()));
    }
  }

  /** Only the older schema's fields, on both sides. */
  @State(Scope.Thread)
  public static class Narrow extends Input {
    @Param public Workload workload;

    /** It skips the other fields, which is the least that protobuf-java can do. */
    Version discarding;

    ToLongFunction<Object> readMessage;
    ToLongFunction<Object> readRecord;

    @Setup
    public void setUp() {
      load(workload, ProtobufWorkload.messages(workload));
      Version older = classes.older();
      discarding =
          new Version(
              older.prototype(), DiscardUnknownFieldsParser.wrap(older.parser()), older.rename());
      readMessage = ProtobufReads.older(workload);
      readRecord = RecordReads.older(workload);
    }
  }

  /** A message remembers its size, so each is written only once, as a fresh one is. */
  @State(Scope.Thread)
  public static class FreshMessages {
    private List<byte[]> bodies;
    List<Message> messages;

    @Setup
    public void setUp(Narrow with) {
      bodies = with.bodies.stream().map(body -> with.discarding.parse(body).toByteArray()).toList();
    }

    @Setup(Level.Invocation)
    public void renew(Narrow with) {
      messages = bodies.stream().map(with.discarding::parse).toList();
    }
  }

  /** Made anew in the same way, so that both sides find as much in the processor's cache. */
  @State(Scope.Thread)
  public static class FreshRecords {
    private List<byte[]> payloads;
    private Kafka dropping;
    List<Object> records;
    Kafka serde;

    @Setup
    public void setUp(Narrow with) {
      Class<?> type = with.workload.readerRecord;
      Map<String, Object> config = new Topic().config(Map.of("carryover.format", "protobuf"));
      Kafka writers = new Kafka(CarryoverSerde.dropping(type, with.config));
      serde = new Kafka(CarryoverSerde.of(type, config));
      dropping = new Kafka(CarryoverSerde.dropping(type, config));
      payloads = with.payloads.stream().map(writers::decode).map(serde::encode).toList();
    }

    @Setup(Level.Invocation)
    public void renew() {
      records =
          payloads.stream().map(dropping::decode).map(FreshRecords::withOrdinaryLists).toList();
    }

    /** A list of numbers that was read is faster to write than one that an application makes. */
    private static Object withOrdinaryLists(Object record) {
      return record instanceof ReaderRecords.Telemetry read
          ? new ReaderRecords.Telemetry(
              read.deviceId(),
              read.startedAt(),
              new ArrayList<>(read.samples()),
              new ArrayList<>(read.offsets()),
              read.unknown())
          : record;
    }
  }

  @State(Scope.Thread)
  public static class Dynamic extends Input {
    @Param("ORDER")
    public Workload workload;

    Version bare;
    Kafka serde;

    @Setup
    public void setUp() {
      load(workload, ProtobufWorkload.messages(workload));
      bare =
          Version.of(
              DynamicMessage.getDefaultInstance(
                  classes.writer().prototype().getDescriptorForType()),
              message -> {
                FieldDescriptor first = message.getDescriptorForType().findFieldByNumber(1);
                return message.toBuilder().setField(first, Contender.NEW_NAME).build();
              });
      serde = new Kafka(CarryoverSerde.of(DynamicMessage.class, config));
    }
  }

  /** One order with the items of all the others: about 12,000, in 600 kB. */
  @State(Scope.Thread)
  public static class Large extends Input {
    @Param("ORDER")
    public Workload workload;

    @Setup
    public void setUp() {
      List<Message> orders = ProtobufWorkload.messages(workload);
      Order.Builder all = ((Order) orders.get(0)).toBuilder().clearItems();
      orders.forEach(order -> all.addAllItems(((Order) order).getItemsList()));
      load(workload, List.of(all.build()));
    }
  }

  @Benchmark
  public void republishBare(Each with, Blackhole sink) {
    for (byte[] body : with.bodies) {
      sink.consume(with.faster.republish(body));
    }
  }

  @Benchmark
  public void republishRecord(Each with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(with.throughRecord(payload));
    }
  }

  @Benchmark
  public void encodeBare(FreshMessages with, Blackhole sink) {
    for (Message message : with.messages) {
      sink.consume(message.toByteArray());
    }
  }

  @Benchmark
  public void encodeRecord(FreshRecords with, Blackhole sink) {
    for (Object record : with.records) {
      sink.consume(with.serde.encode(record));
    }
  }

  @Benchmark
  public void decodeBare(Narrow with, Blackhole sink) {
    for (byte[] body : with.bodies) {
      sink.consume(with.readMessage.applyAsLong(with.discarding.parse(body)));
    }
  }

  @Benchmark
  public void decodeRecord(Narrow with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(with.readRecord.applyAsLong(with.narrow.decode(payload)));
    }
  }

  @Benchmark
  public void generatedBare(Each with, Blackhole sink) {
    for (byte[] body : with.bodies) {
      sink.consume(with.classes.writer().republish(body));
    }
  }

  @Benchmark
  public void generatedClass(Each with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(Input.through(with.generated, with.classes.writer(), payload));
    }
  }

  @Benchmark
  public void olderBare(Each with, Blackhole sink) {
    for (byte[] body : with.bodies) {
      sink.consume(with.classes.older().republish(body));
    }
  }

  @Benchmark
  public void olderClass(Each with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(Input.through(with.older, with.classes.older(), payload));
    }
  }

  @Benchmark
  public void olderWrapped(Each with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(with.throughWrapped(payload));
    }
  }

  @Benchmark
  public void dynamicBare(Dynamic with, Blackhole sink) {
    for (byte[] body : with.bodies) {
      sink.consume(with.bare.republish(body));
    }
  }

  @Benchmark
  public void dynamicMessage(Dynamic with, Blackhole sink) {
    for (byte[] payload : with.payloads) {
      sink.consume(Input.through(with.serde, with.bare, payload));
    }
  }

  @Benchmark
  @OperationsPerInvocation(1)
  public byte[] largeBare(Large with) {
    return with.classes.writer().republish(with.bodies.get(0));
  }

  @Benchmark
  @OperationsPerInvocation(1)
  public byte[] largeRecord(Large with) {
    return with.throughRecord(with.payloads.get(0));
  }
}
