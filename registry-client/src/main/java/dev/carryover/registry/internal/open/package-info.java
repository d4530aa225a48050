/** Opens the registry that a URL names. */
@NullMarked
package dev.carryover.registry.internal.open;

import org.jspecify.annotations.NullMarked;
