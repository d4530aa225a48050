/** Two releases of a service share a group. Start reading at {@code Pipeline}. */
@NullMarked
package dev.carryover.examples.rollingupgrade;

import org.jspecify.annotations.NullMarked;
