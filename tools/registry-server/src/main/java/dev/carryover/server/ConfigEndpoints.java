package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Json;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Compatibility levels and policies. */
record ConfigEndpoints(SchemaRegistry store) {
  ObjectNode global() {
    return stored(Optional.of(store.compatibility()), store.policy(null));
  }

  JsonNode setGlobal(Call call) {
    return set(call, null);
  }

  JsonNode resetGlobal() {
    JsonNode previous = global();
    store.setCompatibility(Compatibility.DEFAULT);
    store.policy(null).ifPresent(unused -> store.setPolicy(null, CompatibilityPolicy.STRICT));
    return previous;
  }

  JsonNode ofSubject(Call call) {
    ObjectNode own = own(call.subject());
    if (call.flag("defaultToGlobal")) {
      return global().setAll(own);
    }
    if (own.isEmpty()) {
      throw noLevel(ApiException.NO_SUBJECT_LEVEL, call);
    }
    return own;
  }

  JsonNode setOfSubject(Call call) {
    return set(call, call.subject());
  }

  JsonNode removeOfSubject(Call call) {
    JsonNode previous = own(call.subject());
    if (previous.isEmpty()) {
      throw noLevel(ApiException.NO_SUBJECT, call);
    }
    store.setCompatibility(call.subject(), null);
    return previous;
  }

  /** Changes the level, the policy or both, and keeps what the request leaves out. */
  private JsonNode set(Call call, @Nullable String subject) {
    JsonNode body = call.body();
    var extras = Inventory.Extras.of(body);
    ApiException.refuseIfAny(ApiException.NOT_PERMITTED, extras.rules(), extras.settings());
    CompatibilityPolicy policy;
    Compatibility level;
    try {
      policy = body.hasNonNull(Json.POLICY) ? Json.policy(body, Json.POLICY) : null;
      level =
          policy == null || body.hasNonNull("compatibility")
              ? Json.level(body, "compatibility")
              : null;
    } catch (Json.ShapeException e) {
      throw new ApiException(ApiException.BAD_LEVEL, "Invalid level: " + e.getMessage());
    }
    ObjectNode accepted = Json.object();
    if (level != null) {
      if (subject == null) {
        store.setCompatibility(level);
      } else {
        store.setCompatibility(subject, level);
      }
      accepted.put("compatibility", level.name());
    }
    if (policy != null) {
      store.setPolicy(subject, policy);
      accepted.put(Json.POLICY, policy.name());
    }
    return accepted;
  }

  private ObjectNode own(String subject) {
    return stored(store.compatibility(subject), store.policy(subject));
  }

  private static ObjectNode stored(
      Optional<Compatibility> level, Optional<CompatibilityPolicy> policy) {
    ObjectNode json = Json.object();
    level.ifPresent(set -> json.put("compatibilityLevel", set.name()));
    policy.ifPresent(set -> json.put(Json.POLICY, set.name()));
    return json;
  }

  private static ApiException noLevel(int code, Call call) {
    return new ApiException(
        code, "Subject \"%s\" has no level of its own".formatted(call.subject()));
  }
}
