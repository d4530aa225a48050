/** Old and new callers and servers. Start reading at {@code OldServer}. */
@NullMarked
package dev.carryover.examples.requestreply;

import org.jspecify.annotations.NullMarked;
