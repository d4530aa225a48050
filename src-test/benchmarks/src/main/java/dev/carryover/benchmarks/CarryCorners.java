package dev.carryover.benchmarks;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.CarryoverCodec;
import dev.carryover.CarryoverSerde;
import dev.carryover.Convert;
import dev.carryover.Converter;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.UnknownFieldsModule;
import dev.carryover.benchmarks.ClassCorners.WholeOrder;
import dev.carryover.benchmarks.Contest.Service;
import dev.carryover.benchmarks.ReaderRecords.Address;
import dev.carryover.benchmarks.ReaderRecords.Item;
import dev.carryover.benchmarks.ReaderRecords.Status;
import example.workload.older.Order;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** The corners of wrapping, converting and storing an order. */
final class CarryCorners {
  private static final Schema WRITER = Workload.ORDER.writer();

  @SchemaName("Order")
  record Placeless(
      String id,
      long customerId,
      Status status,
      long createdAt,
      Address shipTo,
      List<Item> items,
      Map<String, String> tags,
      @Nullable String coupon) {
    Placeless renamed() {
      return new Placeless(
          Contender.NEW_NAME, customerId, status, createdAt, shipTo, items, tags, coupon);
    }
  }

  @Convert(Id.AsText.class)
  record Id(String text) {
    static final class AsText implements Converter<Id, String> {
      @Override
      public String toWire(Id id) {
        return id.text;
      }

      @Override
      public Id fromWire(String text) {
        return new Id(text);
      }
    }
  }

  @Convert(Money.AsCents.class)
  record Money(long cents) {
    static final class AsCents implements Converter<Money, Long> {
      @Override
      public Long toWire(Money money) {
        return money.cents;
      }

      @Override
      public Money fromWire(Long cents) {
        return new Money(cents);
      }
    }
  }

  @SchemaName("Item")
  record TypedItem(Id sku, int quantity, Money priceCents, UnknownFields unknown) {}

  @SchemaName("Order")
  record TypedOrder(
      Id id,
      long customerId,
      Status status,
      long createdAt,
      Address shipTo,
      List<TypedItem> items,
      Map<String, String> tags,
      @Nullable String coupon,
      UnknownFields unknown) {
    TypedOrder renamed() {
      Id name = new Id(Contender.NEW_NAME);
      return new TypedOrder(
          name, customerId, status, createdAt, shipTo, items, tags, coupon, unknown);
    }
  }

  private CarryCorners() {}

  static Contest wrapped() {
    return Contest.of(
        WRITER,
        topic ->
            new Service(
                CarryoverSerde.wrapping(Placeless.class, topic.config()),
                order -> order.map(Placeless::renamed)));
  }

  /** The peer converts nothing. */
  static Contest converted() {
    return Contest.of(
        WRITER, topic -> new Service(topic.carrying(TypedOrder.class), TypedOrder::renamed));
  }

  static Contest codec() {
    return Contest.of(
        WRITER,
        topic -> {
          var codec = CarryoverCodec.of(ReaderRecords.Order.class, "orders", topic.config());
          return new Service(
              Codec.of(
                  bytes -> Objects.requireNonNull(codec.decode(bytes)),
                  order -> Objects.requireNonNull(codec.encode((ReaderRecords.Order) order))));
        });
  }

  /** The peer knows the field, and sets it to null in place. */
  static Contest withoutInGenerated() {
    return Contest.of(
            WRITER,
            topic ->
                new Service(
                    CarryoverSerde.wrapping(Order.class, topic.config()),
                    order -> order.without("items.warehouse")))
        .effect(CarryCorners::withoutWarehouses)
        .peer(w -> new Service(Apache.specific(w, w), CarryCorners::withoutWarehouses));
  }

  private static Object withoutWarehouses(Object value) {
    IndexedRecord order = (IndexedRecord) value;
    for (Object each : (List<?>) order.get(OrderCorners.itemsAt(order))) {
      IndexedRecord item = (IndexedRecord) each;
      item.put(item.getSchema().getField("warehouse").pos(), null);
    }
    return order;
  }

  /** The peer's classes have all of the writer's fields, which Jackson stores as any others. */
  static Contest stored(int items) {
    ObjectMapper ours = mapper().registerModule(new UnknownFieldsModule());
    ObjectMapper peers = mapper().setVisibility(PropertyAccessor.FIELD, Visibility.ANY);
    return Contest.of(
            Schemas.order(items),
            topic ->
                new Service(
                    topic.carrying(ReaderRecords.Order.class),
                    order ->
                        andBack(ours, order, ReaderRecords.Order.class)
                            .renamed(Contender.NEW_NAME)))
        .peer(
            writer ->
                new Service(
                    Apache.reflect(ClassCorners.withClassNames(writer)),
                    order -> {
                      WholeOrder back = andBack(peers, order, WholeOrder.class);
                      back.id = Contender.NEW_NAME;
                      return back;
                    }));
  }

  /** Jackson would spend most of its time on remembering the random keys of an order's tags. */
  private static ObjectMapper mapper() {
    return new ObjectMapper(
        JsonFactory.builder().disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES).build());
  }

  private static <T> T andBack(ObjectMapper mapper, Object value, Class<T> type) {
    try {
      return mapper.readValue(mapper.writeValueAsBytes(value), type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
