package dev.carryover.contract;

import dev.carryover.Carried;
import dev.carryover.CarryoverSerde;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A service that knows one version of a type, and works with one kind of value. */
final class Service implements AutoCloseable {
  private final Adapter adapter;
  final CarryoverSerde<Object> serde;

  @SuppressWarnings("unchecked") // Its values are only passed to the adapter of their kind.
  Service(Topics topics, Kind kind, Shape shape, boolean wraps) throws Exception {
    adapter = kind.adapter;
    Map<String, Object> config = kind.config(topics, shape);
    Class<?> type = adapter.type(shape);
    CarryoverSerde<?> any =
        wraps || kind == Kind.LENT_PLACE
            ? CarryoverSerde.wrapping(type, config)
            : CarryoverSerde.of(type, config);
    serde = (CarryoverSerde<Object>) any;
  }

  /** The value, perhaps in a wrapper. */
  Object read(byte[] record) {
    return serde.deserializer().deserialize("in", record);
  }

  byte[] write(String topic, Object held) {
    return serde.serializer().serialize(topic, held);
  }

  /** A copy of a field's list. */
  List<Object> list(Object held, Field field) throws Exception {
    return new ArrayList<>((List<?>) adapter.get(valueOf(held), field));
  }

  Object with(Object held, Field field, Object value) throws Exception {
    return replaced(held, adapter.with(valueOf(held), field, value));
  }

  static Object valueOf(Object held) {
    return held instanceof Carried<?> carried ? carried.value() : held;
  }

  /** Another value, in the wrapper that this one has, if any. */
  @SuppressWarnings("unchecked") // The value is of the wrapper's type.
  static Object replaced(Object held, Object value) {
    return held instanceof Carried<?> carried ? ((Carried<Object>) carried).with(value) : value;
  }

  static Carried<?> without(Object held, String path) {
    return (held instanceof Carried<?> carried ? carried : Carried.of(held)).without(path);
  }

  @Override
  public void close() {
    serde.close();
  }
}
