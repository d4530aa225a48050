package dev.carryover.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.Json;
import java.io.IOException;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Admits a request, finds its route, and answers in JSON whatever happens. */
final class RestHandler extends Handler.Abstract {
  private static final Logger LOG = LoggerFactory.getLogger(RestHandler.class);
  private static final String BASIC = "Basic ";
  private static final List<String> JSON_TYPES =
      List.of(
          "application/vnd.schemaregistry.v1+json",
          "application/vnd.schemaregistry+json",
          "application/json");

  private final List<Route> routes;
  private final byte @Nullable [] encodedUserInfo;
  private final int maxRequestBytes;

  RestHandler(List<Route> routes, @Nullable String userInfo, int maxRequestBytes) {
    this.routes = routes;
    this.encodedUserInfo =
        userInfo == null ? null : Base64.getEncoder().encode(userInfo.getBytes(UTF_8));
    this.maxRequestBytes = maxRequestBytes;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) throws IOException {
    ApiException error;
    try {
      authenticate(request, response);
      return send(request, response, done, dispatch(request));
    } catch (ApiException e) {
      error = e;
    } catch (SchemaRefusedException e) {
      error = ApiException.of(e);
    } catch (RegistryException e) {
      LOG.warn("The store failed", e);
      error = new ApiException(ApiException.STORE_FAILED, String.valueOf(e.getMessage()));
    }
    response.setStatus(error.status());
    return send(request, response, done, error.body());
  }

  /** Gives Jetty's own errors the API's shape: some clients can read no other. */
  static boolean handleJettyError(Request request, Response response, Callback done) {
    int status = response.getStatus();
    return send(
        request, response, done, new ApiException(status, HttpStatus.getMessage(status)).body());
  }

  private void authenticate(Request request, Response response) {
    String given = header(request, HttpHeader.AUTHORIZATION);
    if (encodedUserInfo == null
        || (given.regionMatches(true, 0, BASIC, 0, BASIC.length())
            && MessageDigest.isEqual(
                given.substring(BASIC.length()).getBytes(UTF_8), encodedUserInfo))) {
      return;
    }
    response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"schema registry\"");
    throw new ApiException(401, "The credentials are missing or wrong");
  }

  private Object dispatch(Request request) throws IOException {
    List<String> path =
        Route.segments(request.getHttpURI().getPath()).stream().map(RestHandler::decode).toList();
    boolean otherMethodFits = false;
    for (Route route : routes) {
      Optional<Map<String, String>> variables = route.match(path);
      if (variables.isPresent() && route.method().equals(request.getMethod())) {
        var query = Request.extractQueryParameters(request);
        return route.endpoint().apply(new Call(variables.get(), query, body(request)));
      }
      otherMethodFits |= variables.isPresent();
    }
    throw otherMethodFits
        ? new ApiException(405, "This path does not take that method")
        : new ApiException(404, "No such path");
  }

  private static String decode(String segment) {
    try {
      return URLDecoder.decode(segment.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new ApiException(400, "The path holds a malformed percent escape");
    }
  }

  private JsonNode body(Request request) throws IOException {
    if (!request.getMethod().equals("POST") && !request.getMethod().equals("PUT")) {
      return Json.object();
    }
    // This also stops web pages, which may post only forms and plain text to another origin.
    String type =
        header(request, HttpHeader.CONTENT_TYPE)
            .replaceFirst("\\s*;.*", "")
            .toLowerCase(Locale.ROOT);
    if (!JSON_TYPES.contains(type) && !type.equals("application/octet-stream")) {
      throw new ApiException(415, "The Content-Type must be one of " + JSON_TYPES);
    }
    var in = Content.Source.asInputStream(request);
    JsonNode body = Json.parse(in.readNBytes(maxRequestBytes));
    if (in.read() >= 0) {
      throw new ApiException(413, "The request is over %d bytes".formatted(maxRequestBytes));
    }
    if (!body.isObject()) {
      throw new ApiException(400, "The body must be a JSON object");
    }
    return body;
  }

  private static boolean send(Request request, Response response, Callback done, Object body) {
    String accepted = header(request, HttpHeader.ACCEPT);
    String type =
        JSON_TYPES.stream().filter(accepted::contains).findFirst().orElse(JSON_TYPES.get(0));
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
    Content.Sink.write(response, true, body.toString(), done);
    return true;
  }

  private static String header(Request request, HttpHeader name) {
    return Optional.ofNullable(request.getHeaders().get(name)).orElse("");
  }
}
