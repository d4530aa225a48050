/** JSON Schema: resolving references, looking up what it says of a property, and validating. */
@NullMarked
package dev.carryover.json.schema;

import org.jspecify.annotations.NullMarked;
