/** A Protobuf topic through a Java record. */
@NullMarked
package dev.carryover.examples.protobuf;

import org.jspecify.annotations.NullMarked;
