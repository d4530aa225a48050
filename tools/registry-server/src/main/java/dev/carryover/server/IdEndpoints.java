package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Metadata;
import dev.carryover.registry.internal.SchemaContent;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Schemas by id and by GUID. A plain fetch of a known one must not need the store's broker. */
record IdEndpoints(SchemaRegistry store, Inventory inventory, Shapes shapes) {
  JsonNode byId(Call call) {
    int id = id(call);
    ObjectNode json = shapes.schema(call, schema(id));
    Metadata.write(json, store.metadata(id).orElse(null));
    store.guid(id).ifPresent(guid -> json.put("guid", guid.toString()));
    return call.flag("fetchMaxId") ? json.put("maxId", inventory.ids().highest()) : json;
  }

  String textById(Call call) {
    return shapes.text(call, schema(id(call)));
  }

  JsonNode subjectsOfId(Call call) {
    return call.page(usages(call).map(SchemaVersion::subject).distinct().toList());
  }

  JsonNode versionsOfId(Call call) {
    return call.page(
        usages(call)
            .map(use -> Json.object().put("subject", use.subject()).put("version", use.version()))
            .toList());
  }

  JsonNode byGuid(Call call) {
    UUID guid = guid(call);
    SchemaText schema = store.schema(guid).orElseThrow(ApiException::noSchema);
    ObjectNode json = shapes.schema(call, schema);
    // Metadata is part of what the GUID digests, so only a schema with another digest has any.
    if (!guid.equals(new SchemaContent(schema, null).guid())) {
      withGuid(guid).findFirst().ifPresent(entry -> Metadata.write(json, entry.metadata()));
    }
    return json.put("guid", guid.toString());
  }

  JsonNode idsOfGuid(Call call) {
    return Json.array(
        withGuid(guid(call))
            .map(entry -> Json.object().put("context", ".").put("id", entry.version().id()))
            .distinct()
            .toList());
  }

  JsonNode reserve(Call call) {
    if (!call.body().path("highest").isInt()) {
      throw new ApiException(400, "The body needs an integer as \"highest\"");
    }
    inventory.reserveIds(call.body().path("highest").intValue());
    return inventory.ids().json();
  }

  private Stream<Entry> withGuid(UUID guid) {
    return inventory.entries().stream().filter(entry -> guid.equals(entry.guid()));
  }

  private Stream<SchemaVersion> usages(Call call) {
    int id = id(call);
    List<SchemaVersion> usages =
        call.flag("deleted")
            ? inventory.entries().stream().map(Entry::version).filter(v -> v.id() == id).toList()
            : store.usages(id);
    if (usages.isEmpty() && store.schema(id).isEmpty()) {
      throw ApiException.noSchema();
    }
    return usages.stream();
  }

  private SchemaText schema(int id) {
    return store.schema(id).orElseThrow(ApiException::noSchema);
  }

  private static int id(Call call) {
    return call.positive("id").orElseThrow(ApiException::noSchema);
  }

  private static UUID guid(Call call) {
    try {
      return UUID.fromString(call.variable("guid"));
    } catch (IllegalArgumentException e) {
      throw ApiException.noSchema();
    }
  }
}
