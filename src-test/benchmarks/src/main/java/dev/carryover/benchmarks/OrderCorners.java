package dev.carryover.benchmarks;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.Default;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.Contest.Service;
import example.workload.older.Item;
import example.workload.older.Order;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;

/** The corners that lie in what an application does with an order. */
final class OrderCorners {
  private static final Schema WRITER = Workload.ORDER.writer();

  /** Lacks one of the writer's four symbols. */
  @Default("UNKNOWN")
  enum FewerStatuses {
    UNKNOWN,
    NEW,
    PAID
  }

  @SchemaName("Order")
  record Stage(String id, FewerStatuses status, UnknownFields unknown) {}

  private OrderCorners() {}

  static Contest items(int count) {
    return Contest.of(
        Schemas.order(count), topic -> new Service(topic.carrying(ReaderRecords.Order.class)));
  }

  static Contest byteBuffer() {
    return Contest.of(
        WRITER,
        topic -> {
          Kafka kafka = new Kafka(topic.carrying(ReaderRecords.Order.class));
          return new Service(
              Codec.of(
                  payload ->
                      Objects.requireNonNull(
                          kafka
                              .deserializer()
                              .deserialize("in", kafka.headers(), ByteBuffer.wrap(payload))),
                  kafka::encode));
        });
  }

  static Contest latestVersion() {
    return Contest.of(
        WRITER,
        topic -> {
          topic.register("out-value", WRITER.toString());
          return new Service(
              CarryoverSerde.of(
                  ReaderRecords.Order.class, topic.config(Map.of("use.latest.version", true))));
        });
  }

  static Contest unknownSymbol() {
    return Contest.of(
        WRITER,
        topic ->
            new Service(
                topic.carrying(Stage.class),
                o -> new Stage(Contender.NEW_NAME, o.status(), o.unknown())));
  }

  static Contest deepCopy() {
    UnaryOperator<Object> change = order -> renamedCopy(GenericData.get(), order);
    return Contest.of(
            WRITER, topic -> new Service(new Kafka(topic.generic(Workload.ORDER.reader())), change))
        .effect(change);
  }

  static Contest edit() {
    return Contest.of(
            WRITER,
            topic ->
                new Service(
                    topic.carrying(Order.class),
                    order -> Carried.of(order).edit(Contender::renamed).value()))
        .peer(w -> new Service(Apache.specific(w, w), o -> renamedCopy(SpecificData.get(), o)));
  }

  static Contest builder() {
    return generated(
        WRITER,
        o -> Order.newBuilder((Order) o).setId(Contender.NEW_NAME).build(),
        o ->
            example.workload.Order.newBuilder((example.workload.Order) o)
                .setId(Contender.NEW_NAME)
                .build());
  }

  static Contest itemBuilders() {
    UnaryOperator<Object> ours =
        order -> {
          ((Order) order)
              .getItems()
              .replaceAll(
                  item -> Item.newBuilder(item).setQuantity(2 * item.getQuantity()).build());
          return order;
        };
    UnaryOperator<Object> peers =
        order -> {
          ((example.workload.Order) order)
              .getItems()
              .replaceAll(
                  item ->
                      example.workload.Item.newBuilder(item)
                          .setQuantity(2 * item.getQuantity())
                          .build());
          return order;
        };
    return generated(WRITER, ours, peers).effect(Headline::doubled);
  }

  static Contest itemRemoved() {
    UnaryOperator<Object> change =
        value -> {
          IndexedRecord order = (IndexedRecord) value;
          ((List<?>) order.get(itemsAt(order))).remove(0);
          return value;
        };
    return changedInPlace(WRITER, change);
  }

  static Contest reversed(Schema writer) {
    UnaryOperator<Object> change =
        value -> {
          IndexedRecord order = (IndexedRecord) value;
          int position = itemsAt(order);
          List<?> items = new ArrayList<>((List<?>) order.get(position));
          Collections.reverse(items);
          order.put(position, items);
          return value;
        };
    return changedInPlace(writer, change);
  }

  /** The peer has no need to rebuild, and changes each item in place. */
  static Contest newItems(Schema writer) {
    return asRecord(writer, ReaderRecords.Order::doubled).effect(Headline::doubled);
  }

  /** The peer knows the field, and sets it to null. */
  static Contest without() {
    return asRecord(WRITER, order -> order.without("giftNote"))
        .effect(
            order -> {
              ((GenericRecord) order).put("giftNote", null);
              return order;
            });
  }

  static Contest withoutInItems() {
    return asRecord(WRITER, order -> order.without("items.warehouse"))
        .effect(
            order -> {
              for (Object item : (List<?>) ((GenericRecord) order).get("items")) {
                ((GenericRecord) item).put("warehouse", null);
              }
              return order;
            });
  }

  private static Contest asRecord(Schema writer, UnaryOperator<ReaderRecords.Order> change) {
    return Contest.of(
        writer, topic -> new Service(topic.carrying(ReaderRecords.Order.class), change));
  }

  private static Contest changedInPlace(Schema writer, UnaryOperator<Object> change) {
    return generated(writer, change, change).effect(change);
  }

  /** Generated classes on both sides. */
  private static Contest generated(
      Schema writer, UnaryOperator<Object> ours, UnaryOperator<Object> peers) {
    return Contest.of(writer, topic -> new Service(new Kafka(topic.carrying(Order.class)), ours))
        .peer(w -> new Service(Apache.specific(w, WRITER), peers));
  }

  static int itemsAt(IndexedRecord order) {
    return order.getSchema().getField("items").pos();
  }

  private static Object renamedCopy(GenericData model, Object order) {
    return Contender.renamed(model.deepCopy(((IndexedRecord) order).getSchema(), order));
  }
}
