/**
 * Schema registries. This package knows no format: see {@link dev.carryover.registry.SchemaRules}.
 */
@NullMarked
package dev.carryover.registry;

import org.jspecify.annotations.NullMarked;
