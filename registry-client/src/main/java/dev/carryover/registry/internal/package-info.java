/** What the registries share. Not API: it may change in any release. */
@NullMarked
package dev.carryover.registry.internal;

import org.jspecify.annotations.NullMarked;
