/** Whether one JSON Schema accepts all that another does, as a registry asks. */
@NullMarked
package dev.carryover.json.compat;

import org.jspecify.annotations.NullMarked;
