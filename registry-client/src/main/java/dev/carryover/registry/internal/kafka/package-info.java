/** The journal in a Kafka topic. Not API. */
@NullMarked
package dev.carryover.registry.internal.kafka;

import org.jspecify.annotations.NullMarked;
