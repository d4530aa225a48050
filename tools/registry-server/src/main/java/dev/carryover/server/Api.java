package dev.carryover.server;

import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Json;
import java.util.List;

/** Every route that the server has. */
record Api(SchemaRegistry store) {
  List<Route> routes() {
    var schemas = new SchemaEndpoints(store);
    var config = new ConfigEndpoints(store);
    return List.of(
        Route.of("GET /", call -> Json.object()),
        Route.of("GET /contexts", call -> Json.array(List.of("."))),
        // Clients ask this before they fall back to naming subjects after topics.
        Route.of("GET /associations/resources/:cluster/:topic", call -> Json.array(List.of())),
        Route.of("GET /schemas", schemas::all),
        Route.of("GET /schemas/types", call -> Json.array(Formats.types())),
        Route.of("GET /schemas/ids/:id", schemas::byId),
        Route.of("GET /schemas/ids/:id/schema", schemas::textById),
        Route.of("GET /schemas/ids/:id/subjects", schemas::subjectsOfId),
        Route.of("GET /schemas/ids/:id/versions", schemas::versionsOfId),
        Route.of("GET /schemas/guids/:guid", schemas::byGuid),
        Route.of("GET /subjects", schemas::subjects),
        Route.of("POST /subjects/:subject", schemas::lookup),
        Route.of("DELETE /subjects/:subject", schemas::deleteSubject),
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
        Route.of("GET /mode", call -> ConfigEndpoints.mode()),
        Route.of("PUT /mode", ConfigEndpoints::setMode),
        Route.of("GET /mode/:subject", ConfigEndpoints::modeOfSubject),
        Route.of("PUT /mode/:subject", ConfigEndpoints::setMode));
  }
}
