/**
 * Thrift's binary and compact protocols, for generated classes, Java records and generic values.
 */
@NullMarked
package dev.carryover.thrift;

import org.jspecify.annotations.NullMarked;
