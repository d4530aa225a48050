/** A service that moves from Confluent's serdes. Start reading at {@code Billing}. */
@NullMarked
package dev.carryover.examples.migrate;

import org.jspecify.annotations.NullMarked;
