/** What the schemas of all formats have in common. Not for applications. */
@NullMarked
package dev.carryover.schema;

import org.jspecify.annotations.NullMarked;
