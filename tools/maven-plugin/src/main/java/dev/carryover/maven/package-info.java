/** The Maven plugin. Each goal turns its parameters into command lines of {@code carryover}. */
@NullMarked
package dev.carryover.maven;

import org.jspecify.annotations.NullMarked;
