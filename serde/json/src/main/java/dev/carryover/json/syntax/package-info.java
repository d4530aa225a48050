/** The bytes of JSON and MessagePack: checking and indexing a body, and writing one. */
@NullMarked
package dev.carryover.json.syntax;

import org.jspecify.annotations.NullMarked;
