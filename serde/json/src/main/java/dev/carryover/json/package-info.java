/**
 * JSON and MessagePack, described by JSON Schema. Applications use it through {@code
 * dev.carryover}.
 */
@NullMarked
package dev.carryover.json;

import org.jspecify.annotations.NullMarked;
