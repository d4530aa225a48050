/** A real Kafka broker inside the JVM, for demos, development and tests. */
@NullMarked
package dev.carryover.broker;

import org.jspecify.annotations.NullMarked;
