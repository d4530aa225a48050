/** Writes bodies, and copies a message's bytes from one message type to another. */
@NullMarked
package dev.carryover.protobuf.transcode;

import org.jspecify.annotations.NullMarked;
