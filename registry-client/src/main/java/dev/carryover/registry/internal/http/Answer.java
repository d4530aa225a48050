package dev.carryover.registry.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.DeleteRefusedException;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.Json;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** What a response means. Servers agree on statuses and differ in error bodies. */
record Answer(Endpoint registry, Call call, int status, JsonNode body) {
  private static final Set<Integer> TRANSIENT = Set.of(408, 429, 500, 502, 503, 504);

  /**
   * No such subject, version, schema, subject level or subject mode. Any other 404 may come from a
   * proxy or a wrong base URL, and taking it for absence would make good records look bad.
   */
  private static final Set<Integer> ABSENT = Set.of(40401, 40402, 40403, 40408, 40409);

  static boolean isTransient(int status) {
    return TRANSIENT.contains(status);
  }

  /** The body, read; empty only if the registry itself says that the thing does not exist. */
  <T> Optional<T> ifFound(Function<JsonNode, T> read) {
    return status == 404 && ABSENT.contains(code()) ? Optional.empty() : Optional.of(value(read));
  }

  /** The list in the body, for a route that only some servers have; empty if this one lacks it. */
  <T> List<T> listIfServed(Function<JsonNode, T> item) {
    return status == 404 ? List.of() : value(json -> Json.list(json, item));
  }

  <T> T value(Function<JsonNode, T> read) {
    if (code() == 42205) {
      throw new SchemaRefusedException(SchemaRefusedException.Reason.NOT_PERMITTED, describe());
    }
    if (status / 100 != 2) {
      throw new RegistryException(describe(), null);
    }
    // Without the rule, a reader would get ciphertext and a writer would publish plain text.
    if (body.path("ruleSet").findValuesAsText("type").stream()
        .anyMatch(type -> type.startsWith("ENCRYPT"))) {
      throw new RegistryException(
          "The schema has an encryption rule, and Carryover does not run a registry's rules", null);
    }
    try {
      return read.apply(body);
    } catch (Json.ShapeException e) {
      throw new RegistryException(
          "%s, but not as a schema registry would: %s".formatted(describe(), e.getMessage()), e);
    }
  }

  Answer unlessSchemaRefused(String type) {
    if (status != 409 && status != 413 && status != 422) {
      return this;
    }
    SchemaRefusedException.Reason reason;
    if (status == 409) {
      reason = SchemaRefusedException.Reason.INCOMPATIBLE;
    } else if (status == 413 || code() == 42209) {
      reason = SchemaRefusedException.Reason.TOO_LARGE;
    } else if (code() == 42205) {
      reason = SchemaRefusedException.Reason.NOT_PERMITTED;
    } else if (code() == 42208) {
      reason = SchemaRefusedException.Reason.BAD_SUBJECT;
    } else {
      reason = SchemaRefusedException.Reason.INVALID;
    }
    // Servers word an unknown type as they do any invalid schema.
    String hint =
        reason == SchemaRefusedException.Reason.INVALID && !type.matches("AVRO|JSON|PROTOBUF")
            ? ". If the schema is valid, this registry does not take the type %s; Carryover's registries do"
                .formatted(type)
            : "";
    throw new SchemaRefusedException(reason, describe() + hint);
  }

  Answer unlessDeleteRefused() {
    DeleteRefusedException.Reason reason =
        switch (code()) {
          case 40404, 40406 -> DeleteRefusedException.Reason.ALREADY_SOFT_DELETED;
          case 40405, 40407 -> DeleteRefusedException.Reason.NOT_SOFT_DELETED;
          case 42206 -> DeleteRefusedException.Reason.REFERENCED;
          default -> null;
        };
    if (reason != null) {
      throw new DeleteRefusedException(reason, describe());
    }
    return this;
  }

  boolean isNoRoute() {
    return status == 404 && code() / 100 != 404;
  }

  private int code() {
    return body.path("error_code").asInt();
  }

  String describe() {
    String summary =
        "The schema registry at %s answered %s with HTTP %d".formatted(registry, call, status);
    // Only a registry's own errors are quoted: a gateway's page may echo the credentials.
    if (status == 401 || status == 403) {
      return summary
          + ": it refuses this client. Check the credentials, and that"
          + " basic.auth.credentials.source or bearer.auth.credentials.source selects them";
    }
    if (isNoRoute()) {
      return summary + ": it has no such route. Check schema.registry.url";
    }
    JsonNode message = body.path("message");
    return body.has("error_code") && !message.isMissingNode()
        ? summary + ": " + (message.isTextual() ? message.textValue() : message)
        : summary;
  }
}
