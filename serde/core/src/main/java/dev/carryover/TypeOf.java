package dev.carryover;

/**
 * Names a generic type with its arguments, which a {@code Class} cannot.
 *
 * <pre>{@code
 * CarryoverSerde.of(new TypeOf<Envelope<Order>>() {}, config)
 * }</pre>
 *
 * <p>Where the configuration takes a class name, give that of a subclass.
 */
@SuppressWarnings("UnusedTypeParameter") // Read by reflection.
public abstract class TypeOf<T> {
  protected TypeOf() {}
}
