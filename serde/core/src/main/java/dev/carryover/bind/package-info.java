/** What a Java type means, for every format. Not for applications. */
@NullMarked
package dev.carryover.bind;

import org.jspecify.annotations.NullMarked;
