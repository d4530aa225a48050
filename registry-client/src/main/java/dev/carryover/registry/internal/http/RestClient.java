package dev.carryover.registry.internal.http;

import static java.util.Objects.requireNonNull;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Settings;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a call answered: with retries, then at the next URL. The first thread to make a call does
 * the work, outside any lock, and threads with an equal call wait for its answer.
 */
final class RestClient implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RestClient.class);
  private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";

  private final List<Endpoint> endpoints;
  private final Settings settings;
  private final Transport transport;
  private final Credentials credentials;
  private final Map<String, String> headers;
  private final Map<Call, CompletableFuture<Answer>> inFlight = new ConcurrentHashMap<>();
  private volatile int preferred;

  RestClient(List<Endpoint> endpoints, Settings settings, Map<String, ?> config) {
    this.endpoints = endpoints;
    this.settings = settings;
    this.transport = new Transport(settings);
    var identity = new Identity(settings);
    this.credentials = identity.credentials(transport);
    this.headers = identity.headers(config);
    if (settings.flag(HttpKeys.RANDOMIZE)) {
      preferred = ThreadLocalRandom.current().nextInt(endpoints.size());
    }
  }

  Answer read(Call call) {
    try {
      while (true) {
        var mine = new CompletableFuture<Answer>();
        CompletableFuture<Answer> theirs = inFlight.putIfAbsent(call, mine);
        if (theirs == null) {
          return lead(call, mine);
        }
        try {
          return theirs.get();
        } catch (CancellationException e) {
          // The leading thread was interrupted, which is no reason for this one to fail.
        } catch (ExecutionException e) {
          Throwable failure = requireNonNull(e.getCause());
          throw new RegistryException(String.valueOf(failure.getMessage()), failure);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RegistryException("Interrupted while asking the schema registry for " + call, e);
    }
  }

  Answer write(Call call) {
    try {
      return read(call);
    } finally {
      inFlight.clear(); // A later read must not share an answer from before this write.
    }
  }

  private Answer lead(Call call, CompletableFuture<Answer> shared) throws InterruptedException {
    try {
      Answer answer;
      try {
        answer = withFailover(call);
      } finally {
        inFlight.remove(call, shared);
      }
      shared.complete(answer);
      return answer;
    } catch (RegistryException e) {
      shared.completeExceptionally(e);
      throw e;
    } finally {
      shared.cancel(false);
    }
  }

  private Answer withFailover(Call call) throws InterruptedException {
    int first = preferred;
    int retries = settings.number(HttpKeys.RETRIES);
    String problem = "";
    IOException cause = null;
    for (int step = 0; step < endpoints.size(); step++) {
      int index = (first + step) % endpoints.size();
      Endpoint endpoint = endpoints.get(index);
      for (int attempt = 0; attempt <= retries; attempt++) {
        if (attempt > 0) {
          Thread.sleep(backoffMillis(attempt - 1));
        }
        try {
          Answer answer = authorized(endpoint, call);
          if (!Answer.isTransient(answer.status())) {
            preferred = index;
            return answer;
          }
          problem = answer.describe();
          cause = null;
        } catch (IOException e) {
          problem = "The schema registry at %s did not answer %s: %s".formatted(endpoint, call, e);
          cause = e;
        }
        LOG.warn("{} (attempt {} of {})", problem, attempt + 1L, retries + 1L);
      }
    }
    throw new RegistryException(
        "%s (attempts: %d at each of %s)".formatted(problem, retries + 1L, endpoints), cause);
  }

  private long backoffMillis(int retry) {
    long doubled = (long) settings.number(HttpKeys.WAIT) << Math.min(retry, 30);
    return ThreadLocalRandom.current()
        .nextLong(Math.min(doubled, settings.number(HttpKeys.MAX_WAIT)) + 1);
  }

  private Answer authorized(Endpoint endpoint, Call call) throws IOException, InterruptedException {
    Optional<String> authorization = credentials.authorization(endpoint);
    Answer answer = send(endpoint, call, authorization);
    return answer.status() == 401 && authorization.filter(credentials::discard).isPresent()
        ? send(endpoint, call, credentials.authorization(endpoint))
        : answer;
  }

  private Answer send(Endpoint endpoint, Call call, Optional<String> authorization)
      throws IOException, InterruptedException {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(endpoint.url() + call.path()))
            .header("Accept", MEDIA_TYPE + ", application/json")
            .header("Content-Type", MEDIA_TYPE)
            .method(
                call.method(),
                call.body() == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(call.body().toString()));
    headers.forEach(request::setHeader);
    authorization.ifPresent(value -> request.setHeader("Authorization", value));
    HttpResponse<byte[]> response = transport.send(request);
    return new Answer(endpoint, call, response.statusCode(), Json.parse(response.body()));
  }

  @Override
  public void close() {
    transport.close();
  }
}
