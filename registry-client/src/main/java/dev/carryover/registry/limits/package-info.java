/** The limits that the formats and the registries put on schemas. Not for applications. */
@NullMarked
package dev.carryover.registry.limits;

import org.jspecify.annotations.NullMarked;
