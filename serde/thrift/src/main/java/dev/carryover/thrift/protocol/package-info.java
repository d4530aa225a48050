/** The bytes of the compact and binary protocols, and moving them between schemas. */
@NullMarked
package dev.carryover.thrift.protocol;

import org.jspecify.annotations.NullMarked;
