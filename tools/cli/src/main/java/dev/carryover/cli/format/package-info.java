/** What the commands need to know about a format, and what its tool can build on. */
@NullMarked
package dev.carryover.cli.format;

import org.jspecify.annotations.NullMarked;
