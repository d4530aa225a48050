/** One record in every format. */
@NullMarked
package dev.carryover.examples.sizes;

import org.jspecify.annotations.NullMarked;
