/** Protobuf's wire format, and what a field's descriptor says about it. */
@NullMarked
package dev.carryover.protobuf.wire;

import org.jspecify.annotations.NullMarked;
