/** Configuration, framing and the choice of output schema. Not for applications. */
@NullMarked
package dev.carryover.internal;

import org.jspecify.annotations.NullMarked;
