package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.DeleteRefusedException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Formats;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.References;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** Schemas, subjects and versions. The store has the rules; this has the shapes and codes. */
record SchemaEndpoints(SchemaRegistry store) {
  private static final int LATEST = -1;
  private static final int MAX_SCHEMAS_IN_PAGE = 1000;

  JsonNode all(Call call) {
    boolean deleted = call.flag("deleted");
    return call.page(
        subjectNames(call)
            .flatMap(
                subject ->
                    call.flag("latestOnly")
                        ? find(subject, LATEST, deleted).stream()
                        : store.versions(subject, deleted).stream()
                            .flatMap(number -> store.version(subject, number, deleted).stream()))
            .map(version -> json(call, version)),
        MAX_SCHEMAS_IN_PAGE);
  }

  JsonNode byId(Call call) {
    return withGuid(Json.of(formatted(call, schemaOfId(call))), id(call));
  }

  String textById(Call call) {
    return formatted(call, schemaOfId(call)).text();
  }

  JsonNode subjectsOfId(Call call) {
    return call.page(usages(call).map(SchemaVersion::subject).distinct().toList());
  }

  JsonNode versionsOfId(Call call) {
    return call.page(
        usages(call)
            .map(use -> Json.object().put("subject", use.subject()).put("version", use.version()))
            .toList());
  }

  JsonNode byGuid(Call call) {
    UUID guid;
    try {
      guid = UUID.fromString(call.variable("guid"));
    } catch (IllegalArgumentException e) {
      throw noSchema();
    }
    return Json.of(formatted(call, store.schema(guid).orElseThrow(SchemaEndpoints::noSchema)))
        .put("guid", guid.toString());
  }

  JsonNode subjects(Call call) {
    return call.page(subjectNames(call).toList());
  }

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
    return formatted(call, requireVersion(call, call.flag("deleted")).schema()).text();
  }

  JsonNode referencedBy(Call call) {
    return call.page(store.referencedBy(call.subject(), requireVersion(call, true).version()));
  }

  JsonNode register(Call call) {
    JsonNode body = call.body();
    if (body.path("id").asInt() > 0 || body.path("version").asInt() > 0) {
      throw new ApiException(ApiException.NOT_PERMITTED, "The registry chooses ids and versions");
    }
    // Rules can demand encryption, so they must not vanish in silence.
    if (Stream.of("ruleSet", "metadata").map(body::path).anyMatch(SchemaEndpoints::holdsAnything)) {
      throw new ApiException(ApiException.BAD_SCHEMA, "Rule sets and metadata are not supported");
    }
    SchemaText schema = offered(call);
    int id = store.register(call.subject(), schema);
    return store
        .lookup(call.subject(), schema)
        .map(version -> json(call, version))
        .orElse(Json.object())
        .put("id", id);
  }

  JsonNode lookup(Call call) {
    boolean deleted = call.flag("deleted");
    requireSubject(call, deleted);
    return json(
        call,
        store
            .lookup(call.subject(), offered(call), deleted)
            .orElseThrow(SchemaEndpoints::noSchema));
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
    SchemaText schema;
    try {
      schema = Json.schema(call.body());
    } catch (Json.ShapeException e) {
      throw new ApiException(ApiException.BAD_SCHEMA, "Invalid request: " + e.getMessage());
    }
    return call.flag("normalize")
        ? Formats.canonical(schema, References.resolve(schema, this::target), true)
        : schema;
  }

  private SchemaVersion target(Reference to) {
    return find(to.subject(), to.version(), to.version() != LATEST)
        .orElseThrow(() -> new ApiException(ApiException.BAD_SCHEMA, References.missing(to)));
  }

  private Stream<String> subjectNames(Call call) {
    boolean deletedOnly = call.flag("deletedOnly");
    Set<String> hidden = deletedOnly ? Set.copyOf(store.subjects()) : Set.of();
    // Confluent's Java client spells "in any context" as this prefix.
    String prefix = call.parameter("subjectPrefix").replaceFirst("^:\\*:", "");
    return store.subjects(deletedOnly || call.flag("deleted")).stream()
        .filter(subject -> subject.startsWith(prefix) && !hidden.contains(subject));
  }

  private Stream<SchemaVersion> usages(Call call) {
    List<SchemaVersion> usages = store.usages(id(call));
    if (usages.isEmpty() && store.schema(id(call)).isEmpty()) {
      throw noSchema();
    }
    return usages.stream();
  }

  private SchemaText schemaOfId(Call call) {
    return store.schema(id(call)).orElseThrow(SchemaEndpoints::noSchema);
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

  private ObjectNode json(Call call, SchemaVersion version) {
    return withGuid(Json.of(version), version.id())
        .put("schema", formatted(call, version.schema()).text());
  }

  /** Confluent's JavaScript and Python clients read Protobuf with {@code format=serialized}. */
  private SchemaText formatted(Call call, SchemaText schema) {
    String format = call.parameter("format");
    if (format.isEmpty() || !Formats.types().contains(schema.type())) {
      return schema;
    }
    var source = new SchemaRules.Source(schema.text(), store.referenced(schema));
    String text = Formats.rules(schema.type()).formatted(source, format);
    return new SchemaText(schema.type(), text, schema.references());
  }

  private ObjectNode withGuid(ObjectNode json, int id) {
    store.guid(id).ifPresent(guid -> json.put("guid", guid.toString()));
    return json;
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

  private static boolean holdsAnything(JsonNode json) {
    return json.valueStream().anyMatch(part -> !part.isEmpty());
  }

  private static int id(Call call) {
    return positive(call.variable("id")).orElseThrow(SchemaEndpoints::noSchema);
  }

  private static int versionNumber(Call call) {
    String text = call.variable("version");
    if (text.equalsIgnoreCase("latest") || text.equals("-1")) {
      return LATEST;
    }
    return positive(text)
        .orElseThrow(
            () -> new ApiException(ApiException.BAD_VERSION, "A version is 1 or more, or latest"));
  }

  private static Optional<Integer> positive(String text) {
    try {
      return Optional.of(Integer.parseInt(text)).filter(number -> number > 0);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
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

  private static ApiException noSchema() {
    return new ApiException(ApiException.NO_SCHEMA, "Schema not found");
  }

  private static ApiException noVersion(Call call) {
    return new ApiException(
        ApiException.NO_VERSION,
        "Subject \"%s\" has no version %s".formatted(call.subject(), call.variable("version")));
  }
}
