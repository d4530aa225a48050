/** Thrift in the command line. */
@NullMarked
package dev.carryover.cli.format.thrift;

import org.jspecify.annotations.NullMarked;
