package dev.carryover.server;

import dev.carryover.registry.SchemaRegistry;
import java.util.regex.Pattern;

/**
 * Refuses Confluent's contexts. Each has ids of its own, so to answer from the only one here would
 * hand out the wrong schema.
 */
record ContextGuard(SchemaRegistry store) {
  private static final Pattern QUALIFIED = Pattern.compile("(?s):\\..*");

  static ApiException refusal() {
    return new ApiException(
        ApiException.BAD_SUBJECT,
        "This registry has no contexts. Give each context a registry of its own");
  }

  /** The name without the default context's prefix, {@code :.:}, or that of any context. */
  String plain(String subject) {
    // A client of the store itself can give a subject any name, and that subject stays in reach.
    if (QUALIFIED.matcher(subject).matches() && !store.versions(subject, true).isEmpty()) {
      return subject;
    }
    String plain = subject.replaceFirst("^:[.*]:", "");
    if (QUALIFIED.matcher(plain).matches()) {
      throw refusal();
    }
    return plain;
  }
}
