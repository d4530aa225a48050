/** The commands that make source code and documents from schemas. */
@NullMarked
package dev.carryover.cli.generate;

import org.jspecify.annotations.NullMarked;
