/** Thrift's schemas: their model, and how they are parsed, printed, merged and compared. */
@NullMarked
package dev.carryover.thrift.idl;

import org.jspecify.annotations.NullMarked;
