package dev.carryover.registry.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Settings;
import dev.carryover.registry.internal.Subjects;
import dev.carryover.registry.internal.http.SchemaCache.Fetched;
import java.net.URLEncoder;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A registry behind Confluent's REST API. Only schemas by id and GUID are cached. */
public final class HttpRegistry implements SchemaRegistry, Inventory.Owner {
  private static final int PAGE = 1000;

  private final RestClient rest;
  private final boolean normalize;
  private final UrlContext home;
  private final SchemaCache cache;

  /** The subject for which ids are resolved. Null unless this came from {@link #forSubject}. */
  private final @Nullable String idSubject;

  private HttpRegistry(
      RestClient rest,
      boolean normalize,
      UrlContext home,
      SchemaCache cache,
      @Nullable String idSubject) {
    this.rest = rest;
    this.normalize = normalize;
    this.home = home;
    this.cache = cache;
    this.idSubject = idSubject;
  }

  public static SchemaRegistry open(List<String> urls, Map<String, ?> config, boolean normalize) {
    Settings settings = HttpKeys.parse(config);
    List<Endpoint> endpoints =
        urls.stream().map(url -> Endpoint.parseBase(URL_CONFIG, url)).toList();
    UrlContext home = UrlContext.of(endpoints);
    var rest = new RestClient(endpoints, settings, config);
    return new HttpRegistry(rest, normalize, home, new SchemaCache(rest, home, settings), null);
  }

  @Override
  public SchemaRegistry forSubject(String subject) {
    return new HttpRegistry(rest, normalize, home, cache, subject);
  }

  private String idSubject() {
    return Objects.requireNonNullElse(idSubject, "");
  }

  @Override
  public List<String> associatedSubjects(@Nullable String clusterId, String topic, boolean isKey) {
    String path =
        "/associations/resources/%s/%s?resourceType=topic&associationType=%s"
            .formatted(
                clusterId == null ? "-" : encoded(clusterId),
                encoded(topic),
                isKey ? "key" : "value");
    Answer answer = rest.read(Call.get(path));
    if (answer.isNoRoute()) {
      // So says a registry without associations, but also a gateway that has lost the registry.
      Answer probe = rest.read(Call.get("/schemas/types"));
      if (probe.isNoRoute()) {
        throw new RegistryException(probe.describe(), null);
      }
    }
    return answer.listIfServed(json -> home.relative(Json.text(json, "subject")));
  }

  @Override
  public int register(String subject, SchemaText schema) {
    Answer answer = rest.write(post(versionsPath(subject) + "?", home.toSend(schema, subject)));
    cache.noteRegistration();
    return answer.unlessSchemaRefused(schema.type()).value(json -> Json.integer(json, "id"));
  }

  @Override
  public Optional<SchemaVersion> lookup(String subject, SchemaText schema, boolean includeDeleted) {
    return Stream.of(home.toSend(schema, subject), home.inFull(schema, subject))
        .distinct()
        .flatMap(spelling -> lookupAsSpelled(subject, spelling, includeDeleted).stream())
        .findFirst();
  }

  private Optional<SchemaVersion> lookupAsSpelled(
      String subject, SchemaText schema, boolean includeDeleted) {
    return rest.read(post(subjectPath(subject) + "?deleted=" + includeDeleted + "&", schema))
        .unlessSchemaRefused(schema.type())
        .ifFound(home::version)
        .flatMap(
            match ->
                // Karapace leaves the references out of this answer.
                match.schema().references().isEmpty() && !schema.references().isEmpty()
                    ? version(subject, match.version(), includeDeleted)
                    : Optional.of(match));
  }

  @Override
  public Optional<SchemaText> schema(int id) {
    return cache.byId(id, idSubject()).map(Fetched::schema);
  }

  @Override
  public Optional<SchemaText> schema(UUID guid) {
    return cache.byGuid(guid, idSubject()).map(Fetched::schema);
  }

  @Override
  public void forget(SchemaText schema) {
    cache.forget(schema);
  }

  @Override
  public Optional<UUID> guid(int id) {
    // A GUID computed here would be of no use: a server that states none cannot resolve one.
    return cache.byId(id, idSubject()).flatMap(Fetched::guid);
  }

  @Override
  public Optional<SchemaVersion> version(String subject, int version, boolean includeDeleted) {
    String path = versionsPath(subject) + "/" + version + "?deleted=" + includeDeleted;
    return version < 1 ? Optional.empty() : rest.read(Call.get(path)).ifFound(home::version);
  }

  @Override
  public Optional<SchemaVersion> latest(String subject) {
    return rest.read(Call.get(versionsPath(subject) + "/latest")).ifFound(home::version);
  }

  @Override
  public List<Integer> versions(String subject, boolean includeDeleted) {
    return sorted(
        pages(versionsPath(subject) + "?deleted=" + includeDeleted + "&", Json::integers));
  }

  @Override
  public List<String> subjects(boolean includeDeleted) {
    String path = "/subjects?deleted=" + includeDeleted + "&" + Inventory.ALL_TYPES + "=true&";
    return pages(path, Json::texts).stream().map(home::relative).sorted().toList();
  }

  @Override
  public List<SchemaVersion> usages(int id) {
    record Use(String subject, int version) {}
    Function<JsonNode, Use> use =
        json -> new Use(home.relative(Json.text(json, "subject")), Json.integer(json, "version"));
    String path = cache.path(id, "/versions", idSubject());
    return pages(path + (path.contains("?") ? "&" : "?"), json -> Json.list(json, use)).stream()
        .flatMap(
            at ->
                schema(id)
                    .map(text -> new SchemaVersion(at.subject, at.version, id, text))
                    .stream())
        .toList();
  }

  @Override
  public List<Integer> referencedBy(String subject, int version) {
    String path = versionsPath(subject) + "/" + version + "/referencedby?";
    return version < 1 ? List.of() : sorted(pages(path, Json::integers));
  }

  /** A server without paging sends everything each time, so a page with nothing new ends it. */
  private <T> Set<T> pages(String path, Function<JsonNode, List<T>> readPage) {
    Set<T> all = new LinkedHashSet<>();
    for (int offset = 0; ; offset += PAGE) {
      Call call = Call.get(path + "offset=" + offset + "&limit=" + PAGE);
      List<T> page = rest.read(call).ifFound(readPage).orElse(List.of());
      if (!all.addAll(page) || page.size() != PAGE) {
        return all;
      }
    }
  }

  private static <T extends Comparable<T>> List<T> sorted(Set<T> items) {
    return items.stream().sorted().toList();
  }

  @Override
  public List<String> incompatibilities(String subject, SchemaText schema) {
    Answer answer = check(versionsPath(subject), home.toSend(schema, subject));
    if (answer.status() != 404 && answer.status() != 405) {
      return answer.value(HttpRegistry::verdict);
    }
    // Karapace and Redpanda can only check one version at a time.
    List<Integer> versions = versions(subject);
    boolean all = compatibility(subject).orElseGet(this::compatibility).isTransitive();
    return versions.stream()
        .skip(all ? 0 : Math.max(0, versions.size() - 1))
        .flatMap(version -> incompatibilities(subject, version, schema).stream())
        .distinct()
        .toList();
  }

  @Override
  public List<String> incompatibilities(String subject, int version, SchemaText schema) {
    return version < 1
        ? List.of()
        : check(versionsPath(subject) + "/" + version, home.toSend(schema, subject))
            .ifFound(HttpRegistry::verdict)
            .orElse(List.of());
  }

  private Answer check(String path, SchemaText schema) {
    return rest.read(post("/compatibility" + path + "?verbose=true&", schema))
        .unlessSchemaRefused(schema.type());
  }

  private static List<String> verdict(JsonNode json) {
    if (Json.bool(json, "is_compatible")) {
      return List.of();
    }
    JsonNode messages = json.path("messages");
    return messages.isEmpty() ? List.of("the registry gives no reason") : Json.texts(messages);
  }

  @Override
  public Compatibility compatibility() {
    return rest.read(Call.get(home.inForce("/config")))
        .value(json -> Json.level(json, "compatibilityLevel"));
  }

  @Override
  public Optional<Compatibility> compatibility(String subject) {
    // A subject's configuration may hold other settings and no level.
    Function<JsonNode, Optional<Compatibility>> level =
        json ->
            json.isObject() && !json.hasNonNull("compatibilityLevel")
                ? Optional.empty()
                : Optional.of(Json.level(json, "compatibilityLevel"));
    return rest.read(Call.get(configPath(subject))).ifFound(level).flatMap(own -> own);
  }

  @Override
  public void setCompatibility(Compatibility level) {
    putLevel("/config", level);
  }

  @Override
  public void setCompatibility(String subject, @Nullable Compatibility level) {
    if (level == null) {
      rest.write(Call.delete(configPath(subject))).ifFound(json -> json);
    } else {
      putLevel(configPath(subject), level);
    }
  }

  @Override
  public Optional<CompatibilityPolicy> policy(@Nullable String subject) {
    return rest.read(Call.get(subject == null ? home.inForce("/config") : configPath(subject)))
        .ifFound(
            json ->
                json.hasNonNull(Json.POLICY)
                    ? Optional.of(Json.policy(json, Json.POLICY))
                    : Optional.<CompatibilityPolicy>empty())
        .flatMap(own -> own);
  }

  @Override
  public void setPolicy(@Nullable String subject, CompatibilityPolicy policy) {
    // A registry that knows no policies does not repeat it in its answer, which is then an error.
    rest.write(
            new Call(
                "PUT",
                subject == null ? "/config" : configPath(subject),
                Json.object().put(Json.POLICY, policy.name())))
        .value(json -> Json.policy(json, Json.POLICY));
  }

  private void putLevel(String path, Compatibility level) {
    rest.write(new Call("PUT", path, Json.object().put("compatibility", level.name())))
        .value(json -> Json.level(json, "compatibility"));
  }

  @Override
  public List<Integer> deleteSubject(String subject, boolean permanent) {
    return delete(subjectPath(subject), permanent).ifFound(Json::integers).orElse(List.of());
  }

  @Override
  public boolean deleteVersion(String subject, int version, boolean permanent) {
    return version > 0
        && delete(versionsPath(subject) + "/" + version, permanent)
            .ifFound(Json::integer)
            .isPresent();
  }

  private Answer delete(String path, boolean permanent) {
    Answer answer = rest.write(Call.delete(path + "?permanent=" + permanent));
    if (permanent) {
      cache.clear();
    }
    return answer.unlessDeleteRefused();
  }

  private Call post(String openQuery, SchemaText schema) {
    return new Call("POST", openQuery + "normalize=" + normalize, Json.of(schema));
  }

  private static String subjectPath(String subject) {
    return "/subjects/" + segment(subject);
  }

  static String versionsPath(String subject) {
    return subjectPath(subject) + "/versions";
  }

  static String configPath(String subject) {
    return "/config/" + segment(subject);
  }

  static String segment(String subject) {
    return encoded(Subjects.requireValid(subject));
  }

  /** Servers disagree on what a plus sign in a path means, so none is sent. */
  private static String encoded(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  @Override
  public int register(String subject, SchemaText schema, SchemaMetadata metadata) {
    return inventory().register(subject, schema, metadata, normalize);
  }

  @Override
  public void importVersion(SchemaVersion version, @Nullable SchemaMetadata metadata) {
    inventory().importVersion(version, metadata);
  }

  @Override
  public Optional<SchemaMetadata> metadata(int id) {
    return inventory().metadata(cache.path(id, "", idSubject()));
  }

  @Override
  public Optional<RegistryMode> mode(@Nullable String subject) {
    return inventory().mode(subject);
  }

  @Override
  public void setMode(@Nullable String subject, @Nullable RegistryMode mode) {
    inventory().setMode(subject, mode);
  }

  @Override
  public HttpInventory inventory() {
    return new HttpInventory(this, rest, home, cache);
  }

  @Override
  public void close() {
    if (idSubject == null) {
      rest.close();
    }
  }
}
