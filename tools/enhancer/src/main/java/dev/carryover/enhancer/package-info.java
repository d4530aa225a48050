/** Rewrites generated Avro and Thrift classes so that each record keeps its unknown fields. */
@NullMarked
package dev.carryover.enhancer;

import org.jspecify.annotations.NullMarked;
