/** The client for Confluent's REST API. Not API. */
@NullMarked
package dev.carryover.registry.internal.http;

import org.jspecify.annotations.NullMarked;
