/**
 * Which Avro type each Java value stands for, and which parts of two types pair. Not for
 * applications.
 */
@NullMarked
package dev.carryover.avro.bind;

import org.jspecify.annotations.NullMarked;
