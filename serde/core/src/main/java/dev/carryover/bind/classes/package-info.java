/** What a class consists of: its members, and how to make an instance. Not for applications. */
@NullMarked
package dev.carryover.bind.classes;

import org.jspecify.annotations.NullMarked;
