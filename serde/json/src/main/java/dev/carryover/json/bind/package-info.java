/**
 * Reads documents into Java values, and writes those back with all that they carry.
 *
 * <p>Objects that are made for each record have no final fields, which cost a memory fence on ARM.
 */
@NullMarked
package dev.carryover.json.bind;

import org.jspecify.annotations.NullMarked;
