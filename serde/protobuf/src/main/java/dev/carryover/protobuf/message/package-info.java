/** Reads and writes protobuf-java's generated and dynamic messages. */
@NullMarked
package dev.carryover.protobuf.message;

import org.jspecify.annotations.NullMarked;
