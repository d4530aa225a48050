package dev.carryover.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Json;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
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

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[(::|(0:){7})1]");

  private final List<Route> routes;
  private final ContextGuard contexts;
  private final byte @Nullable [] encodedUserInfo;
  private final boolean loopbackOnly;
  private final int maxRequestBytes;

  RestHandler(
      SchemaRegistry store, @Nullable String userInfo, boolean loopbackOnly, int maxRequestBytes) {
    this.routes = new Api(store).routes();
    this.contexts = new ContextGuard(store);
    this.encodedUserInfo =
        userInfo == null ? null : Base64.getEncoder().encode(userInfo.getBytes(UTF_8));
    this.loopbackOnly = loopbackOnly;
    this.maxRequestBytes = maxRequestBytes;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) {
    var unused =
        CompletableFuture.completedFuture(request)
            .thenCompose(
                same -> {
                  checkHost(request);
                  authenticate(request, response);
                  return dispatch(request);
                })
            .whenComplete(
                (answer, failure) -> {
                  if (failure == null) {
                    send(request, response, done, answer);
                  } else {
                    fail(request, response, done, requireNonNull(failure.getCause()));
                  }
                });
    return true;
  }

  private static void fail(Request request, Response response, Callback done, Throwable failure) {
    ApiException error;
    if (failure instanceof ApiException e) {
      error = e;
    } else if (failure instanceof SchemaRefusedException e) {
      error = ApiException.of(e);
    } else if (failure instanceof RegistryException) {
      LOG.warn("The store failed", failure);
      error = new ApiException(ApiException.STORE_FAILED, String.valueOf(failure.getMessage()));
    } else {
      done.failed(failure);
      return;
    }
    response.setStatus(error.status());
    send(request, response, done, error.body());
  }

  /** A web page can reach loopback by pointing its own host name there, which the header shows. */
  private void checkHost(Request request) {
    if (loopbackOnly && !LOOPBACK.matcher(Request.getServerName(request)).matches()) {
      throw new ApiException(
          421,
          "This server answers only as localhost. To use another name, give it credentials or"
              + " allow anonymous access");
    }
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

  private CompletableFuture<Object> dispatch(Request request) {
    List<String> path =
        Route.segments(request.getHttpURI().getPath()).stream().map(RestHandler::decode).toList();
    if (path.size() > 2 && path.get(1).equals("contexts")) {
      throw ContextGuard.refusal();
    }
    boolean otherMethodFits = false;
    for (Route route : routes) {
      Optional<Map<String, String>> variables = route.match(path);
      if (variables.isPresent() && route.method().equals(request.getMethod())) {
        var query = Request.extractQueryParameters(request);
        // With an id, this parameter names the context in which to look.
        query.getValuesOrEmpty("subject").forEach(contexts::plain);
        return body(request)
            .thenApply(
                body -> route.endpoint().apply(new Call(variables.get(), query, body, contexts)));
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

  private CompletableFuture<JsonNode> body(Request request) {
    if (!request.getMethod().equals("POST") && !request.getMethod().equals("PUT")) {
      return CompletableFuture.completedFuture(Json.object());
    }
    // This also stops web pages, which may post only forms and plain text to another origin.
    String type =
        header(request, HttpHeader.CONTENT_TYPE)
            .replaceFirst("\\s*;.*", "")
            .toLowerCase(Locale.ROOT);
    if (!JSON_TYPES.contains(type) && !type.equals("application/octet-stream")) {
      throw new ApiException(415, "The Content-Type must be one of " + JSON_TYPES);
    }
    return RequestBody.read(request, maxRequestBytes).thenApply(RestHandler::object);
  }

  private static JsonNode object(byte[] bytes) {
    JsonNode body = Json.parse(bytes);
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
