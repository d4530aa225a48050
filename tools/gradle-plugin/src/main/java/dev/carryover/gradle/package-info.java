/**
 * The Gradle plugin. Each task turns the build's settings into command lines of {@code carryover}.
 */
@NullMarked
package dev.carryover.gradle;

import org.jspecify.annotations.NullMarked;
