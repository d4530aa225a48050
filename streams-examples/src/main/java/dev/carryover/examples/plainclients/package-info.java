/** Generated classes without Streams. Start reading at {@code PaymentApprover}. */
@NullMarked
package dev.carryover.examples.plainclients;

import org.jspecify.annotations.NullMarked;
