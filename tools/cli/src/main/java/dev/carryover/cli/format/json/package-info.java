/** JSON Schema in the command line, with JSON or MessagePack bodies. */
@NullMarked
package dev.carryover.cli.format.json;

import org.jspecify.annotations.NullMarked;
