/** Kafka Streams examples that check their own results, and what runs them. */
@NullMarked
package dev.carryover.examples;

import org.jspecify.annotations.NullMarked;
