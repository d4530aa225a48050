/** Avro in the command line. */
@NullMarked
package dev.carryover.cli.format.avro;

import org.jspecify.annotations.NullMarked;
