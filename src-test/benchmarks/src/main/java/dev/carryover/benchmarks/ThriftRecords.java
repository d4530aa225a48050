package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocolFactory;

/** The records of a schema in one of Thrift's protocols, bare and framed. */
final class ThriftRecords {
  private static final int FRAME = 7;

  final Schema schema;
  final boolean compact;
  final TProtocolFactory protocol;
  final Libthrift libthrift;
  final List<byte[]> bodies = new ArrayList<>();
  final List<byte[]> payloads = new ArrayList<>();
  private final Topic topic = new Topic();

  ThriftRecords(Schema schema, int count, boolean compact) throws TException {
    this.schema = schema;
    this.compact = compact;
    protocol = compact ? new TCompactProtocol.Factory() : new TBinaryProtocol.Factory();
    libthrift = new Libthrift(protocol);
    int id = topic.registry.register("in-value", new SchemaText("THRIFT", Libthrift.idl(schema)));
    Apache avro = Apache.generic(schema, schema);
    for (byte[] avroBody : Data.bodies(schema, count)) {
      byte[] body = libthrift.encode(Libthrift.tree(avro.decode(avroBody), schema));
      bodies.add(body);
      ByteBuffer framed = ByteBuffer.allocate(2 + body.length);
      framed.put((byte) (compact ? 0x11 : 0x10)).put((byte) 0).put(body);
      payloads.add(Data.framed(id, framed.array()));
    }
  }

  Kafka serde(Class<?> type) {
    return new Kafka(topic.carrying(type));
  }

  /** One for values that were not read, which have no protocol of their own. */
  Kafka serdeOfFresh(Class<?> type) {
    return new Kafka(
        CarryoverSerde.of(type, topic.config(Map.of("carryover.format", "thrift-compact"))));
  }

  /** The records as values that hold nothing of their messages. */
  List<Object> fresh(Class<?> type) {
    Kafka dropping = new Kafka(CarryoverSerde.dropping(type, topic.config()));
    return payloads.stream().map(dropping::decode).toList();
  }

  static byte[] body(byte[] payload) {
    return Arrays.copyOfRange(payload, FRAME, payload.length);
  }

  /**
   * Carryover decodes a list of scalars when it is first used, and all else at once. So a row that
   * decodes goes through those lists, and its peer does too.
   */
  static long sumOfLists(Object record) {
    if (record instanceof WriterRecords.Person person) {
      return sum(person.interests());
    } else if (record instanceof WriterRecords.Telemetry telemetry) {
      return sum(telemetry.samples(), telemetry.offsets(), telemetry.quality());
    }
    return record instanceof WriterRecords.Order order ? sum(order.channels()) : 0;
  }

  static long sum(List<?> texts) {
    long sum = 0;
    for (Object text : texts) {
      sum += ((String) text).length();
    }
    return sum;
  }

  static long sum(List<?> doubles, List<?> longs, List<?> ints) {
    long sum = 0;
    for (Object number : doubles) {
      sum += Double.doubleToRawLongBits((Double) number);
    }
    for (Object number : longs) {
      sum += (Long) number;
    }
    for (Object number : ints) {
      sum += (Integer) number;
    }
    return sum;
  }
}
