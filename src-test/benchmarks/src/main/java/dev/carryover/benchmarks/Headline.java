package dev.carryover.benchmarks;

import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;

/** One contender's tasks on one of the four workloads. */
final class Headline {
  enum Operation {
    REPUBLISH("republish"),
    EVERY_ITEM("republish, every item changed"),
    ENCODE("encode"),
    DECODE("decode and read"),
    EVOLVED("evolved and read"),
    /** As {@link #EVOLVED}, keeping nothing that is unknown. */
    DROP("evolved and read, with `drop`"),
    TWO_THREADS("republish, on two threads");

    final String label;

    Operation(String label) {
      this.label = label;
    }

    boolean appliesTo(Workload workload, Contender contender) {
      return switch (this) {
        case REPUBLISH -> true;
        case ENCODE, DECODE, EVOLVED -> contender.isBare() || contender.isCarryover();
        case EVERY_ITEM -> workload == Workload.ORDER && ENCODE.appliesTo(workload, contender);
        case DROP -> contender.isCarryover();
        case TWO_THREADS ->
            workload == Workload.ORDER
                && (contender.isCarryover() || contender == Contender.APACHE_GENERIC);
      };
    }
  }

  private final Workload workload;
  private final Contender contender;
  private final Topic topic = new Topic();
  private final List<byte[]> bodies;
  private final List<byte[]> payloads;

  Headline(Workload workload, Contender contender, int records) {
    this.workload = workload;
    this.contender = contender;
    bodies = Data.bodies(workload.writer(), records);
    payloads = contender.isBare() ? bodies : topic.framed(workload.writer(), bodies);
  }

  Task task(Operation operation) {
    return switch (operation) {
      case REPUBLISH -> republishing(lossless(), Contender::renamed);
      case EVERY_ITEM -> republishing(lossless(), Headline::doubled);
      case ENCODE -> encoding(codec(false, false));
      case DECODE -> reading(false, false);
      case EVOLVED -> reading(true, false);
      case DROP -> reading(true, true);
      case TWO_THREADS ->
          republishing(contender.isBare() ? oneForEachThread() : lossless(), Contender::renamed);
    };
  }

  private Task republishing(Codec codec, UnaryOperator<Object> change) {
    return writing(payloads, payload -> codec.encode(change.apply(codec.decode(payload))), change);
  }

  /** Values are as a producer makes them: nothing carried, and numbers in ordinary lists. */
  private Task encoding(Codec codec) {
    List<Object> values =
        contender == Contender.RECORD
            ? payloads.stream().map(codec(false, true)::decode).map(Headline::plain).toList()
            : bodies.stream().map(apache(workload.writer())::decode).toList();
    return writing(values, codec::encode, UnaryOperator.identity());
  }

  private <I> Task writing(
      List<I> inputs, Function<I, byte[]> write, UnaryOperator<Object> change) {
    Apache oracle = apache(workload.writer());
    Function<I, byte[]> body = contender.isBare() ? write : write.andThen(Topic::body);
    return Task.of(inputs, write)
        .checked(
            i -> oracle.decode(body.apply(inputs.get(i))),
            i -> change.apply(oracle.decode(bodies.get(i))));
  }

  private Task reading(boolean older, boolean drop) {
    Codec codec = codec(older, drop);
    ToLongFunction<Object> fields = fields(older);
    ToLongFunction<byte[]> read = payload -> fields.applyAsLong(codec.decode(payload));
    Apache oracle = apache(older ? workload.reader() : workload.writer());
    return new Task(payloads.size(), (sink, i) -> sink.consume(read.applyAsLong(payloads.get(i))))
        .checked(
            i -> read.applyAsLong(payloads.get(i)),
            i -> Sums.expected(oracle.decode(bodies.get(i))));
  }

  private ToLongFunction<Object> fields(boolean older) {
    if (contender == Contender.RECORD) {
      return older ? RecordReads.older(workload) : RecordReads.whole(workload);
    } else if (contender.isGenerated()) {
      return older ? GeneratedReads.older(workload) : GeneratedReads.whole(workload);
    }
    return older ? GenericReads.older(workload) : GenericReads.whole(workload);
  }

  /** The others lose nothing only by decoding all of the writer's schema. */
  private Codec lossless() {
    return codec(contender.isCarryover(), false);
  }

  /** Bare Apache Avro reuses its buffers, so this shares nothing: it is the machine's ceiling. */
  private Codec oneForEachThread() {
    ThreadLocal<Codec> own = ThreadLocal.withInitial(this::lossless);
    return Codec.of(payload -> own.get().decode(payload), value -> own.get().encode(value));
  }

  private Codec codec(boolean older, boolean drop) {
    Schema schema = older ? workload.reader() : workload.writer();
    return switch (contender) {
      case APACHE_GENERIC, APACHE_GENERATED -> apache(schema);
      case APICURIO_GENERIC, APICURIO_GENERATED ->
          Apicurio.of(schema.toString(), contender.isGenerated());
      case GENERIC ->
          carryover(
              GenericRecord.class,
              drop,
              older ? Map.of(Topic.READER, schema.toString()) : Map.of());
      case GENERATED ->
          carryover(older ? workload.readerClass : workload.writerClass, drop, Map.of());
      case RECORD ->
          carryover(older ? workload.readerRecord : workload.writerRecord, drop, Map.of());
    };
  }

  private Codec carryover(Class<?> type, boolean drop, Map<String, ?> settings) {
    Map<String, Object> config = topic.config(settings);
    return new Kafka(
        drop ? CarryoverSerde.dropping(type, config) : CarryoverSerde.of(type, config));
  }

  private Apache apache(Schema reader) {
    return contender.isGenerated()
        ? Apache.specific(workload.writer(), reader)
        : Apache.generic(workload.writer(), reader);
  }

  private static Object plain(Object value) {
    return value instanceof WriterRecords.Telemetry t
        ? new WriterRecords.Telemetry(
            t.deviceId(),
            t.startedAt(),
            new ArrayList<>(t.samples()),
            new ArrayList<>(t.offsets()),
            new ArrayList<>(t.quality()),
            t.unknown())
        : value;
  }

  /** Doubles the quantity of every item of an order, in place where that is possible. */
  static Object doubled(Object value) {
    if (value instanceof ReaderRecords.Order order) {
      return order.doubled();
    } else if (value instanceof example.workload.Order whole) {
      whole.getItems().forEach(item -> item.setQuantity(2 * item.getQuantity()));
    } else if (value instanceof example.workload.older.Order older) {
      older.getItems().forEach(item -> item.setQuantity(2 * item.getQuantity()));
    } else {
      for (Object element : (List<?>) ((GenericRecord) value).get("items")) {
        GenericRecord item = (GenericRecord) element;
        item.put(1, 2 * (int) item.get(1));
      }
    }
    return value;
  }
}
