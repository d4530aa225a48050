/** Schemas: parsing, printing, merging and comparing {@code .proto} files. */
@NullMarked
package dev.carryover.protobuf.schema;

import org.jspecify.annotations.NullMarked;
