/** A join into another type. Start reading at {@code Invoicer}. */
@NullMarked
package dev.carryover.examples.enrich;

import org.jspecify.annotations.NullMarked;
