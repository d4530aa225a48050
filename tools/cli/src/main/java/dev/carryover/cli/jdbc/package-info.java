/** Reads a database table for {@code produce}: a schema from its columns, and its rows as JSON. */
@NullMarked
package dev.carryover.cli.jdbc;

import org.jspecify.annotations.NullMarked;
