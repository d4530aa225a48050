/** Avro schemas: parsing, compatibility and logical types. Not for applications. */
@NullMarked
package dev.carryover.avro.schema;

import org.jspecify.annotations.NullMarked;
