package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.server.RegistryServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** What the server adds for Protobuf. */
class ProtobufServerIT {
  private static final ObjectMapper JSON = new ObjectMapper();

  @Test
  void givesDescriptorsOnRequestAndWarnsBesideItsVerdict() throws Exception {
    try (var store =
            SchemaRegistry.open(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
        var server = RegistryServer.builder(store).port(0).start()) {
      int id =
          store.register(
              "s", new SchemaText("PROTOBUF", "syntax = 'proto3'; message A { int64 n = 1; }"));
      String narrower =
          JSON.writeValueAsString(
              Map.of(
                  "schemaType",
                  "PROTOBUF",
                  "schema",
                  "syntax = 'proto3'; message A { int32 n = 1; }"));

      String serialized =
          send(request(server, "/schemas/ids/" + id + "?format=serialized")).get("schema").asText();
      JsonNode verdict =
          send(
              request(server, "/compatibility/subjects/s/versions?verbose=true")
                  .POST(HttpRequest.BodyPublishers.ofString(narrower)));

      assertThat(
              FileDescriptorProto.parseFrom(Base64.getDecoder().decode(serialized))
                  .getMessageType(0)
                  .getField(0)
                  .getName())
          .isEqualTo("n");
      assertThat(store.register("s", new SchemaText("PROTOBUF", serialized))).isEqualTo(id);
      assertThat(verdict.get("is_compatible").asBoolean()).isTrue();
      assertThat(verdict.get("warnings").get(0).asText()).startsWith("NARROWED: A.n");
    }
  }

  private static HttpRequest.Builder request(RegistryServer server, String path) {
    return HttpRequest.newBuilder(URI.create(server.url() + path))
        .header("Content-Type", "application/json");
  }

  private static JsonNode send(HttpRequest.Builder request) throws Exception {
    return JSON.readTree(
        HttpClient.newHttpClient()
            .send(request.build(), HttpResponse.BodyHandlers.ofString())
            .body());
  }
}
