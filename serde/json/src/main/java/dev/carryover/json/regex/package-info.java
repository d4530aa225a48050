/** The regular expressions of JSON Schema, matched with bounded work. */
@NullMarked
package dev.carryover.json.regex;

import org.jspecify.annotations.NullMarked;
