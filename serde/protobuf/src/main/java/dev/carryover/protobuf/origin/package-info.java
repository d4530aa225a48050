/** What messages and Java records both keep of the bytes that they were read from. */
@NullMarked
package dev.carryover.protobuf.origin;

import org.jspecify.annotations.NullMarked;
