/** Two releases of a service share the rows of a database. */
@NullMarked
package dev.carryover.examples.database;

import org.jspecify.annotations.NullMarked;
