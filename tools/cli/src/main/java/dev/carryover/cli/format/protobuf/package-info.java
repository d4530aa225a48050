/** Protobuf in the command line. */
@NullMarked
package dev.carryover.cli.format.protobuf;

import org.jspecify.annotations.NullMarked;
