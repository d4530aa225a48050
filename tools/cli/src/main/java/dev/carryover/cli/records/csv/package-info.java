/** Records as CSV. A row stands for the same plain JSON as a line of JSON Lines does. */
@NullMarked
package dev.carryover.cli.records.csv;

import org.jspecify.annotations.NullMarked;
