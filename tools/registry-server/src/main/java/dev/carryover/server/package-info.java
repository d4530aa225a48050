/** Confluent's REST API over a Carryover registry. */
@NullMarked
package dev.carryover.server;

import org.jspecify.annotations.NullMarked;
