/**
 * A schema prepared to tell from a body's bytes, with no tree, that the validator would pass it.
 */
@NullMarked
package dev.carryover.json.check;

import org.jspecify.annotations.NullMarked;
