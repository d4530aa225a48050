/** A state store of records of several versions. Start reading at {@code Baskets}. */
@NullMarked
package dev.carryover.examples.aggregate;

import org.jspecify.annotations.NullMarked;
