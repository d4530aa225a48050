package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Json;
import java.util.Optional;

/** Compatibility levels, and the one mode there is. */
record ConfigEndpoints(SchemaRegistry store) {
  private static final String MODE = "READWRITE";

  JsonNode global() {
    return stored(store.compatibility());
  }

  JsonNode setGlobal(Call call) {
    Compatibility level = requested(call);
    store.setCompatibility(level);
    return accepted(level);
  }

  JsonNode resetGlobal() {
    JsonNode previous = global();
    store.setCompatibility(Compatibility.DEFAULT);
    return previous;
  }

  JsonNode ofSubject(Call call) {
    return store
        .compatibility(call.subject())
        .or(
            () ->
                call.flag("defaultToGlobal")
                    ? Optional.of(store.compatibility())
                    : Optional.empty())
        .map(ConfigEndpoints::stored)
        .orElseThrow(() -> noLevel(ApiException.NO_SUBJECT_LEVEL, call));
  }

  JsonNode setOfSubject(Call call) {
    Compatibility level = requested(call);
    store.setCompatibility(call.subject(), level);
    return accepted(level);
  }

  JsonNode removeOfSubject(Call call) {
    Compatibility previous =
        store
            .compatibility(call.subject())
            .orElseThrow(() -> noLevel(ApiException.NO_SUBJECT, call));
    store.setCompatibility(call.subject(), null);
    return stored(previous);
  }

  static JsonNode mode() {
    return Json.object().put("mode", MODE);
  }

  static JsonNode modeOfSubject(Call call) {
    if (!call.flag("defaultToGlobal")) {
      throw new ApiException(ApiException.NO_SUBJECT_MODE, "Subjects have no mode of their own");
    }
    return mode();
  }

  static JsonNode setMode(Call call) {
    if (!MODE.equalsIgnoreCase(call.body().path("mode").asText())) {
      throw new ApiException(ApiException.BAD_MODE, "The only mode is " + MODE);
    }
    return mode();
  }

  private static Compatibility requested(Call call) {
    try {
      return Json.level(call.body(), "compatibility");
    } catch (Json.ShapeException e) {
      throw new ApiException(ApiException.BAD_LEVEL, "Invalid level: " + e.getMessage());
    }
  }

  private static JsonNode stored(Compatibility level) {
    return Json.object().put("compatibilityLevel", level.name());
  }

  private static JsonNode accepted(Compatibility level) {
    return Json.object().put("compatibility", level.name());
  }

  private static ApiException noLevel(int code, Call call) {
    return new ApiException(
        code, "Subject \"%s\" has no level of its own".formatted(call.subject()));
  }
}
