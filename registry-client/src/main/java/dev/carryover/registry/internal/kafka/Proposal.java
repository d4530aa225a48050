package dev.carryover.registry.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.journal.Change;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A record of the topic. This is stored data: docs/registries.md specifies it.
 *
 * @param basis how many changes had been accepted when the writer checked this one
 */
record Proposal(long basis, JsonNode json) {
  private static final int FORMAT = 1;

  static byte[] encode(long basis, Change change) {
    ObjectNode json = Json.object().put("basis", basis).put("format", FORMAT);
    if (change instanceof Change.Register register) {
      json.put("change", "register").setAll(Json.of(register.version()));
      json.set("replaces", Json.array(register.replaces()));
    } else if (change instanceof Change.Delete delete) {
      json.put("change", "delete").put("subject", delete.subject());
      json.put("permanent", delete.permanent()).set("versions", Json.array(delete.versions()));
    } else if (change instanceof Change.SetPolicy set) {
      json.put("change", "policy").put("subject", set.subject()).put("policy", set.policy().name());
    } else if (change instanceof Change.SetLevel set) {
      json.put("change", "level").put("subject", set.subject());
      json.put("level", set.level() == null ? null : set.level().name());
    }
    return json.toString().getBytes(UTF_8);
  }

  /** Reads only the basis, which every format shares. Empty if the record is no proposal. */
  static Optional<Proposal> decode(byte @Nullable [] value) {
    return Optional.ofNullable(value)
        .map(Json::parse)
        .filter(json -> json.path("basis").isInt() || json.path("basis").isLong())
        .map(json -> new Proposal(json.path("basis").longValue(), json));
  }

  Change change() {
    int format = Json.integer(json, "format");
    if (format != FORMAT) {
      throw new Json.ShapeException("it has format %d; upgrade Carryover".formatted(format));
    }
    return switch (Json.text(json, "change")) {
      case "register" ->
          new Change.Register(Json.version(json), Json.integers(json.path("replaces")));
      case "delete" ->
          new Change.Delete(
              Json.text(json, "subject"),
              Json.integers(json.path("versions")),
              Json.bool(json, "permanent"));
      case "level" ->
          new Change.SetLevel(
              json.hasNonNull("subject") ? Json.text(json, "subject") : null,
              json.hasNonNull("level") ? Json.level(json, "level") : null);
      case "policy" ->
          new Change.SetPolicy(
              json.hasNonNull("subject") ? Json.text(json, "subject") : null,
              Json.policy(json, "policy"));
      default -> throw new Json.ShapeException("its kind of change is unknown; upgrade Carryover");
    };
  }
}
