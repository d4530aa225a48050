package dev.carryover.benchmarks;

import dev.carryover.benchmarks.Contender.Kafka;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.thrift.TBase;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.AutoExpandingBufferWriteTransport;
import org.apache.thrift.transport.TMemoryInputTransport;

/**
 * The generated class of the writer's schema, which is how libthrift loses nothing. It reuses its
 * protocols and its buffer, which unlike {@code TSerializer}'s takes no lock for each write.
 */
final class ThriftPeer {
  final Class<?> type;

  private final TMemoryInputTransport source = new TMemoryInputTransport();
  private final AutoExpandingBufferWriteTransport sink =
      new AutoExpandingBufferWriteTransport(new TConfiguration(), 1024, 0);
  private final TProtocol in;
  private final TProtocol out;
  private final Constructor<?> constructor;
  private final TFieldIdEnum first;
  private final TFieldIdEnum[] lists;

  ThriftPeer(ThriftRecords records) throws Exception {
    type = ThriftCompiler.classOf(records.schema);
    in = records.protocol.getProtocol(source);
    out = records.protocol.getProtocol(sink);
    constructor = type.getConstructor();
    constructor.setAccessible(true); // Spares each call a check that `new` would not make.
    TBase<?, ?> empty = struct(constructor.newInstance());
    first = empty.fieldForId(1);
    lists =
        records.schema.getFields().stream()
            .filter(field -> field.schema().getType() == Schema.Type.ARRAY)
            .filter(field -> field.schema().getElementType().getType() != Schema.Type.RECORD)
            .map(field -> empty.fieldForId(field.pos() + 1))
            .toArray(TFieldIdEnum[]::new);
  }

  Object decode(byte[] body) throws TException, ReflectiveOperationException {
    Object value = constructor.newInstance();
    source.reset(body);
    struct(value).read(in);
    return value;
  }

  byte[] encode(Object value) throws TException {
    sink.reset();
    struct(value).write(out);
    return Arrays.copyOf(sink.getBuf().array(), sink.getLength());
  }

  Object renamed(Object value) {
    struct(value).setFieldValue(first, Contender.NEW_NAME);
    return value;
  }

  /** Stops the row unless the class, by itself and through the serde, gives the right values. */
  void check(Kafka serde, ThriftRecords records) throws TException, ReflectiveOperationException {
    for (int i = 0; i < 8; i++) {
      byte[] body = records.bodies.get(i);
      Object wanted = decode(records.libthrift.republish(body));
      byte[] carried = serde.encode(renamed(serde.decode(records.payloads.get(i))));
      byte[] fresh = ThriftRecords.body(serde.encode(wanted)); // Always compact.
      // Generated code reorders a map, so the bytes may differ.
      if (!wanted.equals(decode(encode(renamed(decode(body)))))
          || !wanted.equals(decode(ThriftRecords.body(carried)))
          || (records.compact && !wanted.equals(decode(fresh)))) {
        throw new IllegalStateException("Record " + i + " changed");
      }
    }
  }

  /** See {@link ThriftRecords#sumOfLists}. */
  long sumOfLists(Object value) {
    return switch (lists.length) {
      case 0 -> 0;
      case 1 -> ThriftRecords.sum(list(value, 0));
      default -> ThriftRecords.sum(list(value, 0), list(value, 1), list(value, 2));
    };
  }

  private List<?> list(Object value, int index) {
    return (List<?>) struct(value).getFieldValue(lists[index]);
  }

  @SuppressWarnings("unchecked") // It is given only its own class's field ids.
  private static TBase<?, TFieldIdEnum> struct(Object value) {
    return (TBase<?, TFieldIdEnum>) value;
  }
}
