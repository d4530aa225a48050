package dev.carryover.internal;

import static org.apache.kafka.common.config.ConfigDef.Importance.HIGH;
import static org.apache.kafka.common.config.ConfigDef.Importance.LOW;
import static org.apache.kafka.common.config.ConfigDef.Importance.MEDIUM;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.CLASS;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LIST;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.carryover.CarryoverConfig;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;

/**
 * Defines every key that the serde reads. In the keys here, %s stands for key or value. The keys of
 * a registry's connection are that registry's.
 */
public final class Config {
  static final String TYPE = "carryover.%s.type";
  static final String SCHEMA = "carryover.%s.schema";

  static final String SUBJECT_STRATEGY = "%s.subject.name.strategy";
  static final String FALLBACK = "subject.name.strategy.fallback.type";
  static final String CLUSTER_ID = "subject.name.strategy.kafka.cluster.id";
  static final String CONTEXT_STRATEGY = "context.name.strategy";
  static final String ID_SERIALIZER = "%s.schema.id.serializer";
  static final String ID_DESERIALIZER = "%s.schema.id.deserializer";
  static final String SPECIFIC_TYPE = "specific.avro.%s.type";
  static final String REMOVE_JAVA_PROPERTIES = "avro.remove.java.properties";
  static final String PROTOBUF_TYPE = "specific.protobuf.%s.type";
  static final String DERIVE_TYPE = "derive.type";
  static final String REFERENCE_STRATEGY = "reference.subject.name.strategy";
  static final String REFERENCE_LOOKUP_ONLY = "reference.lookup.only";
  static final String SKIP_KNOWN_TYPES = "skip.known.types";

  static final String JSON_TYPE = "json.%s.type";
  static final String QUALIFIED_REFERENCES = "QualifiedReferenceSubjectNameStrategy";
  static final String STRATEGIES = "io.confluent.kafka.serializers.subject.";
  static final String ID_FORMS = "io.confluent.kafka.serializers.schema.id.";

  /** Confluent's keys that would change the bytes, and that this serde does not honour. */
  static final List<String> UNSUPPORTED =
      List.of(
          "use.latest.with.metadata",
          "schema.reflection",
          "avro.reflection.allow.null",
          "rule.executors");

  static final ConfigDef DEFINITION = define();

  private Config() {}

  /**
   * The mode that a map names, or the default. A factory that overrides it still refuses a typo.
   */
  public static String modeIn(Map<String, ?> config) {
    Object given = config.get(CarryoverConfig.UNKNOWN_FIELDS);
    Map<String, Object> alone =
        given == null ? Map.of() : Map.of(CarryoverConfig.UNKNOWN_FIELDS, given);
    return String.valueOf(DEFINITION.parse(alone).get(CarryoverConfig.UNKNOWN_FIELDS))
        .toLowerCase(Locale.ROOT);
  }

  private static ConfigDef define() {
    ConfigDef keys =
        new ConfigDef()
            .define(
                CarryoverConfig.REGISTRY_URL,
                STRING,
                null,
                HIGH,
                "Required. `http(s)://…`, `mock://scope` (in memory, shared in the JVM) or `kafka:`"
                    + " (a topic of the client's own cluster).")
            .define(
                CarryoverConfig.UNKNOWN_FIELDS,
                STRING,
                "carry",
                CaseInsensitiveValidString.in("carry", "wrap", "drop"),
                HIGH,
                "Where unknown fields travel: in each record (`carry`), the same but with a"
                    + " `Carried` for the top-level value (`wrap`), or nowhere (`drop`).");
    for (String side : List.of("value", "key")) {
      keys.define(
              TYPE.formatted(side),
              CLASS,
              null,
              HIGH,
              "The class to read %ss into, or a subclass of `TypeOf` for a generic one. Unset, it is the format's generic type."
                  .formatted(side))
          .define(
              SCHEMA.formatted(side),
              STRING,
              null,
              MEDIUM,
              "Schema text: the reader schema of generic %ss, and the schema of fresh ones that"
                      .formatted(side)
                  + " bring none.");
    }
    keys.define(
            CarryoverConfig.TYPES,
            LIST,
            List.of(),
            MEDIUM,
            "Classes or packages, matched by schema name, for one configuration over many types."
                + " Other types arrive generic.")
        .define(
            CarryoverConfig.DROP_UNKNOWN_IN,
            LIST,
            List.of(),
            MEDIUM,
            "Classes whose records lose their unknown fields on purpose, by full or simple name. It"
                + " is the same as `@DropUnknown`.")
        .define(
            CarryoverConfig.UNPLACED_FIELDS,
            STRING,
            "fail",
            CaseInsensitiveValidString.in("fail", "drop"),
            MEDIUM,
            "What to do when the output schema has no place for a value: `fail`, or `drop` it,"
                + " which is logged and counted.")
        .define(
            CarryoverConfig.FORMAT,
            STRING,
            null,
            MEDIUM,
            "The format in which to write values whose type has none, such as Java records. Unset, they keep the format that they were read from, and fresh ones are Avro unless another format is the only one on the class path. A plain Java class, or a type that holds a `JsonNode`, is JSON if that is on the class path.");
    return defineJsons(defineProtobufs(defineConfluents(keys)));
  }

  /** Whether the serde judges this key, though it has no say in which subject a topic has. */
  public static boolean concernsOnlyValues(String key) {
    boolean judged =
        DEFINITION.names().contains(key)
            || UNSUPPORTED.contains(key)
            || key.startsWith("carryover.");
    return judged
        && !key.equals(CarryoverConfig.REGISTRY_URL)
        && !key.matches("(?!reference).*name\\.strategy.*");
  }

  private static ConfigDef defineJsons(ConfigDef keys) {
    for (String side : List.of("value", "key")) {
      keys.define(
          JSON_TYPE.formatted(side),
          CLASS,
          null,
          LOW,
          "The same as `%s`, with JSON as the default format.".formatted(TYPE.formatted(side)));
    }
    return keys.define(
        CarryoverConfig.JSON_FAIL_INVALID_SCHEMA,
        BOOLEAN,
        null,
        MEDIUM,
        "Whether to validate against the JSON Schema. Unset, writing does and reading does not.");
  }

  private static ConfigDef defineProtobufs(ConfigDef keys) {
    for (String side : List.of("value", "key")) {
      keys.define(
          PROTOBUF_TYPE.formatted(side),
          CLASS,
          null,
          LOW,
          "The same as `%s`.".formatted(TYPE.formatted(side)));
    }
    String byPath = STRATEGIES + "DefaultReferenceSubjectNameStrategy";
    return keys.define(
            DERIVE_TYPE,
            BOOLEAN,
            false,
            LOW,
            "Read into the generated class that the writer's Protobuf schema names.")
        .define(
            REFERENCE_STRATEGY,
            STRING,
            byPath,
            ConfigDef.ValidString.in(byPath, STRATEGIES + QUALIFIED_REFERENCES),
            LOW,
            "An import's subject is its path, such as `a/b.proto`, or with `%s` `a.b`."
                .formatted(QUALIFIED_REFERENCES))
        .define(REFERENCE_LOOKUP_ONLY, BOOLEAN, false, LOW, "Never register imported files.")
        .define(
            SKIP_KNOWN_TYPES,
            BOOLEAN,
            true,
            LOW,
            "Must be true: Protobuf's built-in imports get no reference.");
  }

  private static ConfigDef defineConfluents(ConfigDef keys) {
    keys.define(
            CarryoverConfig.AUTO_REGISTER_SCHEMAS,
            BOOLEAN,
            true,
            MEDIUM,
            "Whether to register output schemas.")
        .define(
            CarryoverConfig.USE_LATEST_VERSION,
            BOOLEAN,
            false,
            MEDIUM,
            "Write under the subject's latest schema, and read generic values into it.")
        .define(
            CarryoverConfig.USE_SCHEMA_ID, INT, -1, MEDIUM, "Write under the schema with this id.")
        .define(
            CarryoverConfig.USE_SCHEMA_GUID,
            STRING,
            null,
            LOW,
            "Write under the schema with this GUID.")
        .define(
            CarryoverConfig.LATEST_COMPATIBILITY_STRICT,
            BOOLEAN,
            true,
            LOW,
            "Whether the latest schema must be able to read all that a fresh value's own allows.")
        .define(
            CarryoverConfig.ID_COMPATIBILITY_STRICT,
            BOOLEAN,
            true,
            LOW,
            "The same for a schema pinned by id or GUID.")
        .define(
            CarryoverConfig.LATEST_CACHE_TTL_SEC,
            INT,
            60,
            LOW,
            "For how many seconds the latest schema is kept; -1 is for ever.")
        .define(
            CarryoverConfig.SPECIFIC_AVRO_READER,
            BOOLEAN,
            false,
            LOW,
            "Read into the generated class that the writer's schema names.")
        .define(
            CarryoverConfig.AVRO_USE_LOGICAL_TYPE_CONVERTERS,
            BOOLEAN,
            true,
            LOW,
            "Whether generic Avro values hold `Instant`, `BigDecimal` and the like, or the"
                + " underlying numbers and bytes. Writing takes both.")
        .define(
            REMOVE_JAVA_PROPERTIES,
            BOOLEAN,
            false,
            LOW,
            "Register generated classes' schemas without `avro.java.string`.")
        .define(
            FALLBACK,
            STRING,
            "TOPIC",
            CaseInsensitiveValidString.in("TOPIC", "RECORD", "TOPIC_RECORD", "NONE"),
            LOW,
            "How `AssociatedNameStrategy` names the subject of a topic that has no association:"
                + " `TOPIC`, `RECORD`, `TOPIC_RECORD`, or `NONE` to fail.")
        .define(
            CLUSTER_ID,
            STRING,
            null,
            LOW,
            "The Kafka cluster whose associations count. A producer or consumer supplies its own."
                + " Elsewhere, unset means any cluster.")
        .define(
            CONTEXT_STRATEGY,
            STRING,
            null,
            LOW,
            "A class whose `String contextName(String topic)` gives each topic's context.");
    for (String side : List.of("value", "key")) {
      keys.define(
              SPECIFIC_TYPE.formatted(side),
              CLASS,
              null,
              LOW,
              "With `%s`, the same as `%s`."
                  .formatted(CarryoverConfig.SPECIFIC_AVRO_READER, TYPE.formatted(side)))
          .define(
              SUBJECT_STRATEGY.formatted(side),
              STRING,
              STRATEGIES + "AssociatedNameStrategy",
              MEDIUM,
              "Confluent's `AssociatedNameStrategy`, `TopicNameStrategy`, `RecordNameStrategy` or"
                  + " `TopicRecordNameStrategy` by name, or a `dev.carryover.SubjectNameStrategy`.")
          .define(
              ID_SERIALIZER.formatted(side),
              STRING,
              ID_FORMS + "PrefixSchemaIdSerializer",
              ConfigDef.ValidString.in(
                  ID_FORMS + "PrefixSchemaIdSerializer", ID_FORMS + "HeaderSchemaIdSerializer"),
              LOW,
              "`HeaderSchemaIdSerializer`, in the same package, puts the schema's GUID in a record"
                  + " header in place of the five-byte prefix.")
          .define(
              ID_DESERIALIZER.formatted(side),
              STRING,
              ID_FORMS + "DualSchemaIdDeserializer",
              ConfigDef.ValidString.in(
                  ID_FORMS + "DualSchemaIdDeserializer", ID_FORMS + "PrefixSchemaIdDeserializer"),
              LOW,
              "`PrefixSchemaIdDeserializer`, in the same package, ignores record headers.");
    }
    return keys;
  }
}
