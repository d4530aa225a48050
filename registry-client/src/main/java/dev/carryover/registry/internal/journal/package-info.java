/** The registry as a journal of changes, and its rules. Not API. */
@NullMarked
package dev.carryover.registry.internal.journal;

import org.jspecify.annotations.NullMarked;
