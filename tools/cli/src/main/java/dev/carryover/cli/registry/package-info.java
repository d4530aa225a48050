/** The commands that copy, close and repair a whole registry. */
@NullMarked
package dev.carryover.cli.registry;

import org.jspecify.annotations.NullMarked;
