package dev.carryover.registry.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.internal.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Bearer tokens from OAuth's client-credentials grant, renewed early or when rejected. */
final class OAuthCredentials implements Credentials {
  private final Transport transport;
  private final Endpoint issuer;
  private final String client;
  private final String form;
  private final Duration renewalLead;
  private @Nullable String authorization;
  private Instant renewAt = Instant.MIN;

  OAuthCredentials(
      Transport transport,
      Endpoint issuer,
      String clientId,
      String clientSecret,
      Optional<String> scope,
      Duration renewalLead) {
    this.transport = transport;
    this.issuer = issuer;
    this.client = Credentials.basic(clientId + ":" + clientSecret);
    this.form =
        "grant_type=client_credentials"
            + scope.map(text -> "&scope=" + URLEncoder.encode(text, UTF_8)).orElse("");
    this.renewalLead = renewalLead;
  }

  @Override
  public synchronized Optional<String> authorization(Endpoint registry)
      throws IOException, InterruptedException {
    if (authorization == null || !Instant.now().isBefore(renewAt)) {
      JsonNode grant = requestGrant();
      String token = grant.path("access_token").textValue();
      if (token == null || !Credentials.fitsInHeader(token)) {
        throw new RegistryException(this + " answered without a usable access_token", null);
      }
      // With no stated lifetime a token serves until it is rejected.
      long lifetime = grant.path("expires_in").asInt(Integer.MAX_VALUE);
      renewAt =
          Instant.now().plusSeconds(Math.max(lifetime - renewalLead.toSeconds(), lifetime / 2));
      authorization = "Bearer " + token;
    }
    return Optional.of(authorization);
  }

  private JsonNode requestGrant() throws IOException, InterruptedException {
    HttpResponse<byte[]> response;
    try {
      response =
          transport.send(
              HttpRequest.newBuilder(URI.create(issuer.url()))
                  .header("Authorization", client)
                  .header("Accept", "application/json")
                  .header("Content-Type", "application/x-www-form-urlencoded")
                  .POST(HttpRequest.BodyPublishers.ofString(form)));
    } catch (IOException e) {
      throw new IOException(this + " failed: " + e, e);
    }
    int status = response.statusCode();
    if (Answer.isTransient(status)) {
      throw new IOException(this + " answered HTTP " + status);
    }
    if (status != 200) {
      throw new RegistryException(this + " refused the client with HTTP " + status, null);
    }
    return Json.parse(response.body());
  }

  @Override
  public synchronized boolean discard(String rejected) {
    if (rejected.equals(authorization)) {
      authorization = null;
    }
    return true;
  }

  @Override
  public String toString() {
    return "The schema registry's token endpoint at " + issuer;
  }
}
