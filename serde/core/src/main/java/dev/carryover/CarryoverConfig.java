package dev.carryover;

/**
 * The configuration keys that applications commonly set. Those without {@code carryover.} are
 * Confluent's, and the manual lists the others of Confluent's that are understood.
 */
public final class CarryoverConfig {
  /** The registry: {@code http(s)://…}, {@code mock://scope} or {@code kafka:}. */
  public static final String REGISTRY_URL = "schema.registry.url";

  /** The class to read values into. */
  public static final String VALUE_TYPE = "carryover.value.type";

  /** The class to read keys into. */
  public static final String KEY_TYPE = "carryover.key.type";

  /** The schema text of generic values. */
  public static final String VALUE_SCHEMA = "carryover.value.schema";

  /** The schema text of generic keys. */
  public static final String KEY_SCHEMA = "carryover.key.schema";

  /** Classes or packages to read into, matched by schema name. */
  public static final String TYPES = "carryover.types";

  /** {@code carry}, {@code wrap} or {@code drop}. */
  public static final String UNKNOWN_FIELDS = "carryover.unknown.fields";

  /** Classes whose records lose their unknown fields on purpose. */
  public static final String DROP_UNKNOWN_IN = "carryover.drop.unknown.in";

  /** {@code fail} or {@code drop}, for a value that the output schema has no field for. */
  public static final String UNPLACED_FIELDS = "carryover.unplaced.fields";

  /** The format in which to write your own types, such as {@code avro} or {@code json}. */
  public static final String FORMAT = "carryover.format";

  /** Whether to register output schemas. */
  public static final String AUTO_REGISTER_SCHEMAS = "auto.register.schemas";

  /** Whether to write under the subject's latest schema. */
  public static final String USE_LATEST_VERSION = "use.latest.version";

  /** The id of the schema to write under. */
  public static final String USE_SCHEMA_ID = "use.schema.id";

  /** The GUID of the schema to write under. */
  public static final String USE_SCHEMA_GUID = "use.schema.guid";

  /** How to name the subject of a topic's values. */
  public static final String VALUE_SUBJECT_NAME_STRATEGY = "value.subject.name.strategy";

  /** How to name the subject of a topic's keys. */
  public static final String KEY_SUBJECT_NAME_STRATEGY = "key.subject.name.strategy";

  /** Whether to read into the generated class that the writer's schema names. */
  public static final String SPECIFIC_AVRO_READER = "specific.avro.reader";

  /** Whether the latest schema must be able to read all that a fresh value's own allows. */
  public static final String LATEST_COMPATIBILITY_STRICT = "latest.compatibility.strict";

  /** The same for a schema that is pinned by id or GUID. */
  public static final String ID_COMPATIBILITY_STRICT = "id.compatibility.strict";

  /** For how many seconds the latest schema is kept. */
  public static final String LATEST_CACHE_TTL_SEC = "latest.cache.ttl.sec";

  /** Whether generic Avro values hold {@code Instant}, {@code BigDecimal} and the like. */
  public static final String AVRO_USE_LOGICAL_TYPE_CONVERTERS = "avro.use.logical.type.converters";

  /** Whether to validate against the JSON Schema. */
  public static final String JSON_FAIL_INVALID_SCHEMA = "json.fail.invalid.schema";

  private CarryoverConfig() {}
}
