/** The seam between core and a format. Not for applications: it changes without notice. */
@NullMarked
package dev.carryover.spi;

import org.jspecify.annotations.NullMarked;
