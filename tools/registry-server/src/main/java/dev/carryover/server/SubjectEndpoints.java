package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.DeleteRefusedException;
import dev.carryover.registry.SchemaMetadata;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Metadata;
import dev.carryover.registry.internal.References;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Subjects and their versions. The store has the rules; this has the requests and the codes. */
record SubjectEndpoints(SchemaRegistry store, Inventory inventory, Shapes shapes) {
  private static final int LATEST = -1;

  JsonNode versions(Call call) {
    boolean deletedOnly = call.flag("deletedOnly");
    List<Integer> versions = requireSubject(call, deletedOnly || call.flag("deleted"));
    List<Integer> hidden = deletedOnly ? store.versions(call.subject()) : List.of();
    return call.page(versions.stream().filter(number -> !hidden.contains(number)).toList());
  }

  JsonNode version(Call call) {
    return json(call, requireVersion(call, call.flag("deleted")));
  }

  String textOfVersion(Call call) {
    return shapes.text(call, requireVersion(call, call.flag("deleted")).schema());
  }

  JsonNode referencedBy(Call call) {
    return call.page(store.referencedBy(call.subject(), requireVersion(call, true).version()));
  }

  /** The newest version whose metadata has all the given properties. */
  JsonNode withMetadata(Call call) {
    List<String> keys = call.query().getValuesOrEmpty("key");
    List<String> values = call.query().getValuesOrEmpty("value");
    if (keys.size() != values.size()) {
      throw new ApiException(400, "Each key needs one value");
    }
    requireSubject(call, call.flag("deleted"));
    return newest(
        call,
        entry ->
            IntStream.range(0, keys.size())
                .allMatch(i -> values.get(i).equals(property(entry, keys.get(i)))));
  }

  private static @Nullable String property(Entry entry, String key) {
    return entry.metadata() == null ? null : entry.metadata().properties().get(key);
  }

  JsonNode register(Call call) {
    String subject = call.subject();
    SchemaText schema = offered(call);
    SchemaMetadata metadata = metadata(call);
    int id = call.body().path("id").asInt();
    int number = call.body().path("version").asInt();
    if (id > 0) {
      var version =
          new SchemaVersion(subject, number > 0 ? number : numberFor(subject, id), id, schema);
      store.importVersion(version, metadata);
      return json(call, version);
    }
    if (number > 0) {
      throw new ApiException(
          ApiException.NOT_PERMITTED, "Only an import, which brings an id, may choose its version");
    }
    int given =
        metadata == null
            ? store.register(subject, schema)
            : store.register(subject, schema, metadata);
    // The version may have been deleted since, and the id still holds.
    return newest(subject, entry -> !entry.deleted() && entry.version().id() == given)
        .map(entry -> shapes.version(call, entry))
        .orElse(Json.object().put("id", given));
  }

  /** The number of the live version with this id or, if there is none, the next one. */
  private int numberFor(String subject, int id) {
    return newest(subject, entry -> !entry.deleted() && entry.version().id() == id)
        .map(entry -> entry.version().version())
        .orElseGet(() -> find(subject, LATEST, true).map(SchemaVersion::version).orElse(0) + 1);
  }

  JsonNode lookup(Call call) {
    boolean deleted = call.flag("deleted");
    requireSubject(call, deleted);
    SchemaVersion found =
        store.lookup(call.subject(), offered(call), deleted).orElseThrow(ApiException::noSchema);
    SchemaMetadata metadata = metadata(call);
    return metadata == null
        ? json(call, found)
        : newest(
            call,
            entry ->
                entry.version().schema().equals(found.schema())
                    && Metadata.matches(metadata, entry.metadata()));
  }

  JsonNode checkAll(Call call) {
    return verdict(call, store.incompatibilities(call.subject(), offered(call)));
  }

  JsonNode checkOne(Call call) {
    int number = versionNumber(call);
    Optional<SchemaVersion> old = find(call.subject(), number, false);
    if (old.isEmpty() && number != LATEST) {
      throw noVersion(call);
    }
    return old.isEmpty()
        ? checkAll(call)
        : verdict(
            call, store.incompatibilities(call.subject(), old.get().version(), offered(call)));
  }

  JsonNode deleteSubject(Call call) {
    requireSubject(call, true);
    try {
      return Json.array(store.deleteSubject(call.subject(), call.flag("permanent")));
    } catch (DeleteRefusedException e) {
      throw refusal(e, ApiException.SUBJECT_SOFT_DELETED, ApiException.SUBJECT_NOT_SOFT_DELETED);
    }
  }

  Integer deleteVersion(Call call) {
    boolean permanent = call.flag("permanent");
    int number = requireVersion(call, permanent || versionNumber(call) != LATEST).version();
    try {
      if (!store.deleteVersion(call.subject(), number, permanent)) {
        throw noVersion(call);
      }
      return number;
    } catch (DeleteRefusedException e) {
      throw refusal(e, ApiException.VERSION_SOFT_DELETED, ApiException.VERSION_NOT_SOFT_DELETED);
    }
  }

  private SchemaText offered(Call call) {
    ApiException.refuseIfAny(
        ApiException.BAD_SCHEMA,
        Metadata.rules(call.body().path("ruleSet")),
        Stream.of("schemaTagsToAdd", "schemaTagsToRemove", "propagateSchemaTags")
            .filter(key -> Json.holdsAnything(call.body().path(key)))
            .toList());
    SchemaText schema = part(call, Json::schema);
    return call.flag("normalize")
        ? Formats.canonical(schema, References.resolve(schema, this::target), true)
        : schema;
  }

  private static @Nullable SchemaMetadata metadata(Call call) {
    return part(call, body -> Optional.ofNullable(Metadata.read(body))).orElse(null);
  }

  private static <T> T part(Call call, Function<JsonNode, T> read) {
    try {
      return read.apply(call.body());
    } catch (Json.ShapeException e) {
      throw new ApiException(ApiException.BAD_SCHEMA, "Invalid request: " + e.getMessage());
    }
  }

  private SchemaVersion target(Reference to) {
    return find(to.subject(), to.version(), to.version() != LATEST)
        .orElseThrow(() -> new ApiException(ApiException.BAD_SCHEMA, References.missing(to)));
  }

  private List<Integer> requireSubject(Call call, boolean includeDeleted) {
    List<Integer> versions = store.versions(call.subject(), includeDeleted);
    if (versions.isEmpty()) {
      throw new ApiException(
          ApiException.NO_SUBJECT, "Subject \"%s\" not found".formatted(call.subject()));
    }
    return versions;
  }

  private SchemaVersion requireVersion(Call call, boolean includeDeleted) {
    return find(call.subject(), versionNumber(call), includeDeleted)
        .orElseThrow(
            () -> {
              requireSubject(call, includeDeleted);
              return noVersion(call);
            });
  }

  private Optional<SchemaVersion> find(String subject, int number, boolean includeDeleted) {
    if (number != LATEST) {
      return store.version(subject, number, includeDeleted);
    }
    return includeDeleted
        ? store.versions(subject, true).stream()
            .max(Integer::compare)
            .flatMap(last -> store.version(subject, last, true))
        : store.latest(subject);
  }

  private JsonNode newest(Call call, Predicate<Entry> wanted) {
    return newest(call.subject(), wanted.and(entry -> call.flag("deleted") || !entry.deleted()))
        .map(entry -> shapes.version(call, entry))
        .orElseThrow(ApiException::noSchema);
  }

  private Optional<Entry> newest(String subject, Predicate<Entry> wanted) {
    return inventory.entries(subject).stream().filter(wanted).reduce((older, newer) -> newer);
  }

  private ObjectNode json(Call call, SchemaVersion version) {
    return shapes.version(
        call,
        inventory.entry(version.subject(), version.version()).orElseThrow(ApiException::noSchema));
  }

  private JsonNode verdict(Call call, List<String> problems) {
    ObjectNode json = Json.object().put("is_compatible", problems.isEmpty());
    if (!call.flag("verbose")) {
      return json;
    }
    json.set("messages", Json.array(problems));
    List<String> warnings = store.warnings(call.subject(), offered(call));
    return warnings.isEmpty() ? json : json.set("warnings", Json.array(warnings));
  }

  private static int versionNumber(Call call) {
    String text = call.variable("version");
    if (text.equalsIgnoreCase("latest") || text.equals("-1")) {
      return LATEST;
    }
    return call.positive("version")
        .orElseThrow(
            () -> new ApiException(ApiException.BAD_VERSION, "A version is 1 or more, or latest"));
  }

  private static ApiException refusal(DeleteRefusedException e, int twice, int tooEarly) {
    int code =
        switch (e.reason()) {
          case REFERENCED -> ApiException.REFERENCED;
          case ALREADY_SOFT_DELETED -> twice;
          case NOT_SOFT_DELETED -> tooEarly;
        };
    return new ApiException(code, String.valueOf(e.getMessage()));
  }

  private static ApiException noVersion(Call call) {
    return new ApiException(
        ApiException.NO_VERSION,
        "Subject \"%s\" has no version %s".formatted(call.subject(), call.variable("version")));
  }
}
