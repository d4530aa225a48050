/** An old service republishes newer orders. Start reading at {@code OrderChecker}. */
@NullMarked
package dev.carryover.examples.republish;

import org.jspecify.annotations.NullMarked;
