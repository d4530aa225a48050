package dev.carryover.contract;

import dev.carryover.Carried;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import java.util.Optional;

/**
 * How a service handles one kind of value. Lists and maps pass as {@code List} and {@code Map}, and
 * no method changes the record that it is given.
 */
interface Adapter {
  /** The class that a deserializer is asked for. */
  Class<?> type(Shape shape) throws Exception;

  /** A new record with no field set. */
  default Object blank(Shape shape) throws Exception {
    return type(shape).getDeclaredConstructor().newInstance();
  }

  Object symbol(Symbols type, String name);

  Object get(Object record, Field field) throws Exception;

  /** The record with one field replaced, or cleared by null. */
  Object with(Object record, Field field, Object value) throws Exception;

  /** A deep copy. */
  default Object copy(Object record) throws Exception {
    return Carried.of(record).edit(copy -> {}).value();
  }

  /** The record less an unknown field, if its place can be given another content. */
  default Optional<Object> without(Object record, String path) throws Exception {
    return Optional.empty();
  }

  /** A wrapped value, to be put into another record. */
  default Object unwrap(Carried<?> carried) {
    return carried.value();
  }
}
