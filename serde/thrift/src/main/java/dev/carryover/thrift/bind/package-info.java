/** Reads structs into Java values and writes them back, each with its unknown fields. */
@NullMarked
package dev.carryover.thrift.bind;

import org.jspecify.annotations.NullMarked;
