package dev.carryover.bind;

/**
 * A class that core does not look into: one of a format's own, such as a generated class or a
 * {@code JsonNode}, or {@code Object} or {@code Void}. A format refuses those that it does not
 * know.
 */
public record OpaqueType(Class<?> valueClass) implements JavaType {}
