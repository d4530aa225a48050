/** Protobuf for Carryover's serde and registries. Applications use none of it directly. */
@NullMarked
package dev.carryover.protobuf;

import org.jspecify.annotations.NullMarked;
