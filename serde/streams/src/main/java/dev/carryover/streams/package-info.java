/** What Kafka Streams applications that use Carryover would otherwise each write. */
@NullMarked
package dev.carryover.streams;

import org.jspecify.annotations.NullMarked;
