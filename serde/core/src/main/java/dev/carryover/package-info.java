/** Kafka serdes that keep unknown fields. Start at {@link dev.carryover.CarryoverSerde}. */
@NullMarked
package dev.carryover;

import org.jspecify.annotations.NullMarked;
