/**
 * The carry rules that need no format: copying, removing and unknown symbols. Not for applications.
 */
@NullMarked
package dev.carryover.carry;

import org.jspecify.annotations.NullMarked;
