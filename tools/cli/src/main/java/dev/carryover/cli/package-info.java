/** The {@code carryover} command. */
@NullMarked
package dev.carryover.cli;

import org.jspecify.annotations.NullMarked;
