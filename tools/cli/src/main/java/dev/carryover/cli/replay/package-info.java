/** Sends dead letters back to the topics that they came from. */
@NullMarked
package dev.carryover.cli.replay;

import org.jspecify.annotations.NullMarked;
