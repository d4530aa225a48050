package dev.carryover;

/**
 * Writes a type of your own as one that Carryover knows. It needs a constructor without parameters,
 * is shared between threads, and is never given null. Each method must undo the other exactly, or
 * throw.
 *
 * <pre>{@code
 * @Convert(OrderId.AsText.class)
 * record OrderId(String text) {
 *   static class AsText implements Converter<OrderId, String> {
 *     public String toWire(OrderId id) { return id.text(); }
 *     public OrderId fromWire(String text) { return new OrderId(text); }
 *   }
 * }
 * }</pre>
 *
 * @param <T> your type
 * @param <W> the type that is in the schema
 */
public interface Converter<T, W> {
  W toWire(T value);

  T fromWire(W wire);
}
