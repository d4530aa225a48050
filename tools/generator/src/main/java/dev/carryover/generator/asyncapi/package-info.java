/** Describes topics and their schemas in AsyncAPI 3. */
@NullMarked
package dev.carryover.generator.asyncapi;

import org.jspecify.annotations.NullMarked;
