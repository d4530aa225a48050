package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import generated.Item;
import generated.Order;
import generated.Payment;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TDeserializer;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.apache.thrift.protocol.TCompactProtocol;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * An enhanced class from Thrift's compiler, beside its own code. It is the one that the Thrift
 * module's tests have, since building needs no compiler, and it holds what it can of each order.
 */
@State(Scope.Thread)
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ThriftClassBenchmark {
  @Param("ORDER")
  public Workload workload;

  final List<byte[]> bodies = new ArrayList<>();
  List<Order> orders;
  List<byte[]> payloads;
  private TSerializer serializer;
  private TDeserializer deserializer;
  private Kafka enhanced;

  @Setup
  public void setUp() throws TException {
    serializer = new TSerializer(new TCompactProtocol.Factory());
    deserializer = new TDeserializer(new TCompactProtocol.Factory());
    Topic topic = new Topic();
    Kafka avro = new Kafka(CarryoverSerde.dropping(WriterRecords.Order.class, topic.config()));
    orders =
        topic.framed(workload.writer(), Data.bodies(workload.writer())).stream()
            .map(payload -> convert((WriterRecords.Order) avro.decode(payload)))
            .toList();
    for (Order order : orders) {
      bodies.add(serializer.serialize(order));
    }
    enhanced = new Kafka(CarryoverSerde.of(Order.class, topic.config()));
    payloads = orders.stream().map(enhanced::encode).toList();
  }

  private static Order convert(WriterRecords.Order from) {
    return new Order(from.items().get(0).quantity())
        .setState(generated.State.PAID)
        .setItems(new ArrayList<>(from.items().stream().map(item -> new Item(item.sku())).toList()))
        .setPayment(Payment.cash(from.customerId()))
        .setLabels(new LinkedHashSet<>(from.channels()))
        .setRates(Map.of(from.shipTo().country(), (double) from.riskScore()))
        .setNote(from.id());
  }

  Order parse(byte[] body) throws TException {
    Order order = new Order();
    deserializer.deserialize(order, body);
    return order;
  }

  byte[] throughBare(byte[] body) throws TException {
    return serializer.serialize(parse(body).setNote(Contender.NEW_NAME));
  }

  byte[] throughEnhanced(byte[] payload) {
    return enhanced.encode(((Order) enhanced.decode(payload)).setNote(Contender.NEW_NAME));
  }

  @Benchmark
  public void republishBare(Blackhole sink) throws TException {
    for (byte[] body : bodies) {
      sink.consume(throughBare(body));
    }
  }

  @Benchmark
  public void republishEnhanced(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(throughEnhanced(payload));
    }
  }

  @Benchmark
  public void decodeBare(Blackhole sink) throws TException {
    for (byte[] body : bodies) {
      sink.consume(parse(body));
    }
  }

  @Benchmark
  public void decodeEnhanced(Blackhole sink) {
    for (byte[] payload : payloads) {
      sink.consume(enhanced.decode(payload));
    }
  }

  @Benchmark
  public void encodeBare(Blackhole sink) throws TException {
    for (Order order : orders) {
      sink.consume(serializer.serialize(order));
    }
  }

  @Benchmark
  public void encodeEnhanced(Blackhole sink) {
    for (Order order : orders) {
      sink.consume(enhanced.encode(order));
    }
  }
}
