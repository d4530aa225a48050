package dev.carryover.registry.internal;

import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRefusedException.Reason;
import java.util.Set;

/** Which names a subject may have. */
public final class Subjects {
  // Confluent reserves the last two. The others cannot be a segment of a URL's path.
  private static final Set<String> RESERVED = Set.of("", ".", "..", "__GLOBAL", "__EMPTY");

  private Subjects() {}

  public static String requireValid(String subject) {
    if (subject.chars().anyMatch(Character::isISOControl)) {
      throw new SchemaRefusedException(
          Reason.BAD_SUBJECT, "A subject's name cannot hold control characters");
    }
    if (RESERVED.contains(subject)) {
      throw new SchemaRefusedException(
          Reason.BAD_SUBJECT, "A subject cannot be named \"%s\"".formatted(subject));
    }
    return subject;
  }
}
