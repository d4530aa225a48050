package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Json;
import java.util.List;

/** Every route that the server has. */
record Api(SchemaRegistry store) {
  List<Route> routes() {
    Inventory inventory = Inventory.of(store);
    var shapes = new Shapes(store);
    var lists = new Listings(inventory, shapes);
    var ids = new IdEndpoints(store, inventory, shapes);
    var schemas = new SubjectEndpoints(store, inventory, shapes);
    var modes = new ModeEndpoints(store);
    var config = new ConfigEndpoints(store);
    return List.of(
        Route.of("GET /", call -> Json.object()),
        Route.of("GET /v1/metadata/id", call -> cluster(inventory)),
        Route.of("GET /v1/metadata/version", call -> version()),
        Route.of("GET " + Inventory.Ids.PATH, call -> inventory.ids().json()),
        Route.of("PUT " + Inventory.Ids.PATH, ids::reserve),
        Route.of("GET /contexts", call -> Json.array(List.of("."))),
        // Clients ask this before they fall back to naming subjects after topics.
        Route.of("GET /associations/resources/:cluster/:topic", call -> Json.array(List.of())),
        Route.of("GET /associations/subjects/:subject", call -> Json.array(List.of())),
        Route.of("GET /schemas", lists::schemas),
        Route.of("GET /schemas/types", lists::types),
        Route.of("GET /schemas/ids/:id", ids::byId),
        Route.of("GET /schemas/ids/:id/schema", ids::textById),
        Route.of("GET /schemas/ids/:id/subjects", ids::subjectsOfId),
        Route.of("GET /schemas/ids/:id/versions", ids::versionsOfId),
        Route.of("GET /schemas/guids/:guid", ids::byGuid),
        Route.of("GET /schemas/guids/:guid/ids", ids::idsOfGuid),
        Route.of("GET /subjects", lists::subjects),
        Route.of("POST /subjects/:subject", schemas::lookup),
        Route.of("DELETE /subjects/:subject", schemas::deleteSubject),
        Route.of("GET /subjects/:subject/metadata", schemas::withMetadata),
        Route.of("GET /subjects/:subject/versions", schemas::versions),
        Route.of("POST /subjects/:subject/versions", schemas::register),
        Route.of("GET /subjects/:subject/versions/:version", schemas::version),
        Route.of("DELETE /subjects/:subject/versions/:version", schemas::deleteVersion),
        Route.of("GET /subjects/:subject/versions/:version/schema", schemas::textOfVersion),
        Route.of("GET /subjects/:subject/versions/:version/referencedby", schemas::referencedBy),
        Route.of("POST /compatibility/subjects/:subject/versions", schemas::checkAll),
        Route.of("POST /compatibility/subjects/:subject/versions/:version", schemas::checkOne),
        Route.of("GET /config", call -> config.global()),
        Route.of("PUT /config", config::setGlobal),
        Route.of("DELETE /config", call -> config.resetGlobal()),
        Route.of("GET /config/:subject", config::ofSubject),
        Route.of("PUT /config/:subject", config::setOfSubject),
        Route.of("DELETE /config/:subject", config::removeOfSubject),
        Route.of("GET /mode", call -> modes.get(call, null)),
        Route.of("PUT /mode", call -> modes.set(call, null)),
        Route.of("DELETE /mode", call -> modes.remove(null)),
        Route.of("GET /mode/:subject", call -> modes.get(call, call.subject())),
        Route.of("PUT /mode/:subject", call -> modes.set(call, call.subject())),
        Route.of("DELETE /mode/:subject", call -> modes.remove(call.subject())));
  }

  private static JsonNode cluster(Inventory inventory) {
    ObjectNode json = Json.object().put("id", "");
    ObjectNode scope = json.putObject("scope");
    scope.putArray("path");
    scope
        .putObject("clusters")
        .put("kafka-cluster", inventory.kafkaCluster().orElse(""))
        .put("schema-registry-cluster", "schema-registry");
    return json;
  }

  private static JsonNode version() {
    String version = Api.class.getPackage().getImplementationVersion();
    return Json.object()
        .put("version", version == null ? "unknown" : version)
        .put("commitId", "unknown");
  }
}
