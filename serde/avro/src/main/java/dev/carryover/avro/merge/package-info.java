/** Makes the schema that holds a value and all that it carries. Not for applications. */
@NullMarked
package dev.carryover.avro.merge;

import org.jspecify.annotations.NullMarked;
