package dev.carryover.registry.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Settings;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Schemas by id and GUID. What an id means depends on the subject of the record that bears it, so
 * every call takes that subject, which may be empty or only a context.
 */
final class SchemaCache {
  record Fetched(SchemaText schema, Optional<UUID> guid) {}

  private record Place(String context, int id) {}

  private final RestClient rest;
  private final UrlContext home;
  private final Cache<String, Fetched> found;

  /** For each missing schema, the count of registrations when it was asked for. */
  private final Cache<String, Long> missing;

  private final AtomicLong registrations = new AtomicLong();

  SchemaCache(RestClient rest, UrlContext home, Settings settings) {
    this.rest = rest;
    this.home = home;
    this.found = cache(settings).build();
    this.missing = cache(settings).expireAfterWrite(settings.seconds(HttpKeys.MISSING_TTL)).build();
  }

  private static Caffeine<Object, Object> cache(Settings settings) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumSize(settings.number(HttpKeys.CACHE_SIZE));
  }

  /**
   * The path of an id, or of something below it. Where the context is known the subject is left
   * out, since Confluent's server would then answer only for that subject's own versions.
   */
  String path(int id, String below, String subject) {
    String hint = maySearch(subject) ? subject : Contexts.of(subject);
    String query = hint.isEmpty() ? "" : "?subject=" + URLEncoder.encode(hint, UTF_8);
    return "/schemas/ids/" + id + below + query;
  }

  /** Whether the server looks for this subject in every context. */
  private boolean maySearch(String subject) {
    return !home.isNamed() && !subject.isEmpty() && Contexts.of(subject).isEmpty();
  }

  Optional<Fetched> byId(int id, String subject) {
    String path = path(id, "", subject);
    return cached(
        path, () -> rest.read(Call.get(path)).ifFound(json -> inContext(json, id, subject)));
  }

  private Fetched inContext(JsonNode json, int id, String asked) {
    Fetched sent = fetched(json);
    if (sent.schema().references().isEmpty()) {
      return sent;
    }
    String holder = asked;
    if (maySearch(asked)) {
      // Before version 8.3, Confluent's server does not say where it found the schema.
      holder =
          json.hasNonNull("subject")
              ? Json.text(json, "subject")
              : listed(path(id, "/versions", asked), use -> Json.text(use, "subject")).stream()
                  .findFirst()
                  .orElse(asked);
    }
    return new Fetched(home.received(sent.schema(), holder), sent.guid());
  }

  Optional<Fetched> byGuid(UUID guid, String subject) {
    String path = "/schemas/guids/" + guid;
    return cached(path, () -> rest.read(Call.get(path)).ifFound(SchemaCache::fetched))
        .flatMap(
            sent ->
                sent.schema().references().isEmpty()
                    ? Optional.of(sent)
                    : cached(path + subject + "/", () -> located(path, sent, subject)));
  }

  /** A GUID covers the names of references, which in each context may stand for other schemas. */
  private Optional<Fetched> located(String path, Fetched sent, String subject) {
    List<Place> places =
        listed(
            path + "/ids",
            json ->
                new Place(Contexts.named(Json.text(json, "context")), Json.integer(json, "id")));
    return places.stream()
        .flatMap(place -> byId(place.id(), subject).stream())
        .filter(same -> same.guid().isPresent() && same.guid().equals(sent.guid()))
        .findFirst()
        .or(() -> places.stream().findFirst().flatMap(only -> byId(only.id(), only.context())))
        .or(() -> Optional.of(sent));
  }

  /** A server that lacks the route has no contexts. */
  private <T> List<T> listed(String path, Function<JsonNode, T> item) {
    return rest.read(Call.get(path)).listIfServed(item);
  }

  private Optional<Fetched> cached(String key, Supplier<Optional<Fetched>> fetch) {
    Fetched known = found.getIfPresent(key);
    Long now = registrations.get();
    if (known != null || now.equals(missing.getIfPresent(key))) {
      return Optional.ofNullable(known);
    }
    Optional<Fetched> fetched = fetch.get();
    fetched.ifPresentOrElse(value -> found.put(key, value), () -> missing.put(key, now));
    return fetched;
  }

  private static Fetched fetched(JsonNode json) {
    try {
      return new Fetched(
          Json.schema(json),
          Optional.ofNullable(json.path("guid").textValue()).map(UUID::fromString));
    } catch (IllegalArgumentException e) {
      throw new Json.ShapeException("expected a UUID as \"guid\"");
    }
  }

  /** A schema that was missing may be there now. */
  void noteRegistration() {
    registrations.incrementAndGet();
  }

  void forget(SchemaText schema) {
    found.asMap().values().removeIf(fetched -> fetched.schema().text().equals(schema.text()));
  }

  void clear() {
    found.invalidateAll();
  }
}
