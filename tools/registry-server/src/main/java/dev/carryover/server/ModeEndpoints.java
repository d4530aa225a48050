package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Json;
import org.jspecify.annotations.Nullable;

/** The mode of a subject or, where that is null, of the registry. */
record ModeEndpoints(SchemaRegistry store) {
  JsonNode get(Call call, @Nullable String subject) {
    boolean inherit = call.flag("defaultToGlobal") && store.mode(subject).isEmpty();
    return own(inherit ? null : subject, ApiException.NO_SUBJECT_MODE);
  }

  JsonNode set(Call call, @Nullable String subject) {
    RegistryMode mode;
    try {
      mode = Json.mode(call.body());
    } catch (Json.ShapeException e) {
      throw new ApiException(ApiException.BAD_MODE, "Invalid mode: " + e.getMessage());
    }
    store.setMode(subject, mode);
    return Json.object().put("mode", mode.name());
  }

  JsonNode remove(@Nullable String subject) {
    JsonNode previous = own(subject, ApiException.NO_SUBJECT);
    store.setMode(subject, null);
    return previous;
  }

  private JsonNode own(@Nullable String subject, int codeIfNone) {
    return store
        .mode(subject)
        .map(mode -> Json.object().put("mode", mode.name()))
        .orElseThrow(
            () ->
                new ApiException(
                    codeIfNone, "Subject \"%s\" has no mode of its own".formatted(subject)));
  }
}
