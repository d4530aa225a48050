package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.Convert;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.UnionType;
import dev.carryover.internal.StreamsTopics.Kind;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The configuration of one serializer or deserializer, for keys or for values. */
public final class Settings {
  private final StreamsTopics streams;
  private final Map<String, Object> given;
  private final Map<String, Object> parsed;
  private final boolean isKey;
  private final Preset.Destination destination;

  Settings(Map<String, ?> config, boolean isKey, Preset.Destination destination) {
    this.given = Collections.unmodifiableMap(new HashMap<>(config));
    this.streams = new StreamsTopics(config.get("application.id"));
    this.isKey = isKey;
    this.destination = destination;
    Map<String, Object> values = new HashMap<>();
    for (Map.Entry<String, ?> entry : config.entrySet()) {
      String key = entry.getKey();
      Object value = entry.getValue();
      var definition = Config.DEFINITION.configKeys().get(key);
      if (definition == null) {
        refuseIfItMatters(key, value);
      } else if (value != null) {
        // Confluent's class names are only compared, but users may pass the class itself.
        boolean named =
            value instanceof Class<?> && (key.endsWith(".strategy") || key.endsWith("serializer"));
        values.put(key, named ? ((Class<?>) value).getName() : value);
      }
    }
    this.parsed = Config.DEFINITION.parse(values);
    if (!is(Config.SKIP_KNOWN_TYPES)) {
      throw new ConfigException(
          Config.SKIP_KNOWN_TYPES
              + "=false would change schema ids, and Carryover does not support it");
    }
  }

  private static void refuseIfItMatters(String key, @Nullable Object value) {
    if (key.equals("carryover.identity")) {
      throw new ConfigException(
          "Remove carryover.identity: each record keeps its own unknown fields. Give the types that"
              + " it names an UnknownFields component, or enhance them if they are generated");
    }
    if (key.startsWith("carryover.") && !key.startsWith("carryover.registry.")) {
      throw new ConfigException(
          "Unknown key %s. The keys are %s"
              .formatted(
                  key,
                  Config.DEFINITION.names().stream()
                      .filter(name -> name.startsWith("carryover."))
                      .toList()));
    }
    // An empty list or map prints as its brackets.
    if (Config.UNSUPPORTED.contains(key)
        && !String.valueOf(value).strip().matches("(?i)|null|false|\\[]|\\{}")) {
      throw new ConfigException(key + " would change the bytes, and Carryover does not support it");
    }
  }

  public Map<String, Object> given() {
    return given;
  }

  public boolean isKey() {
    return isKey;
  }

  String side() {
    return isKey ? "key" : "value";
  }

  /** A key's value, on this side if the key has two. */
  @Nullable Object find(String key) {
    return parsed.get(key.replace("%s", side()));
  }

  String text(String key) {
    return (String) Objects.requireNonNull(find(key));
  }

  boolean is(String key) {
    return Boolean.TRUE.equals(find(key));
  }

  int number(String key) {
    return (Integer) Objects.requireNonNull(find(key));
  }

  List<String> list(String key) {
    return ((List<?>) Objects.requireNonNull(find(key)))
        .stream()
            .map(item -> item instanceof Class<?> type ? type.getName() : item.toString())
            .filter(item -> !item.isEmpty())
            .toList();
  }

  Mode mode() {
    return isKey
        ? Mode.KEY
        : Mode.valueOf(text(CarryoverConfig.UNKNOWN_FIELDS).toUpperCase(Locale.ROOT));
  }

  /** The class to read into, or null for a generic value. A converter has the last word. */
  @Nullable Class<?> type() {
    Conversions.Custom custom = conversion();
    Class<?> type = custom != null ? custom.wire().raw() : types().configuredClass();
    return type == Object.class ? null : type;
  }

  /** How to get the configured class from what is read, if it has a converter. */
  Conversions.@Nullable Custom conversion() {
    return conversionOf(types().configuredClass());
  }

  static Conversions.@Nullable Custom conversionOf(Class<?> type) {
    // A format's own values need none of the binding, which takes long to load.
    boolean mayHaveOne = type.isAnnotationPresent(Convert.class) || Formats.owning(type) == null;
    return mayHaveOne ? Conversions.custom(type) : null;
  }

  JavaTypes types() {
    Object type = find(Config.TYPE);
    if (type == null && is(CarryoverConfig.SPECIFIC_AVRO_READER)) {
      type = find(Config.SPECIFIC_TYPE);
    }
    if (type == null) {
      type = find(Config.PROTOBUF_TYPE);
    }
    if (type == null) {
      type = find(Config.JSON_TYPE);
    }
    return type == null ? JavaTypes.PLAIN : JavaTypes.forConfigured((Class<?>) type);
  }

  Format formatOf(@Nullable Class<?> type) {
    Format owner = type == null ? null : Formats.owning(type);
    if (owner != null) {
      return owner;
    }
    if (namesFormat()) {
      return Formats.named(text(CarryoverConfig.FORMAT));
    }
    if (find(Config.JSON_TYPE) != null) {
      return Formats.named("json");
    }
    // The alternatives of a sealed type share their format.
    Class<?> configured = type();
    boolean isAlternative =
        configured != null && type != null && UnionType.classesOf(configured).contains(type);
    return Formats.usual(isAlternative ? configured : type, types());
  }

  boolean namesFormat() {
    return find(CarryoverConfig.FORMAT) != null;
  }

  @Nullable ParsedSchema schema() {
    if (!(find(Config.SCHEMA) instanceof String text)) {
      return null;
    }
    Format format = formatOf(type());
    try {
      // Editors on Windows begin a file with a byte order mark, which Files.readString keeps.
      String clean = text.startsWith("\uFEFF") ? text.substring(1) : text;
      return format.parse(new SchemaText(format.schemaType(), clean), Map.of(), null);
    } catch (Fault e) {
      boolean isAssumed = Formats.areSeveral() && !namesFormat() && type() == null;
      throw new ConfigException(
          Config.SCHEMA.formatted(side())
              + e.describe()
              + (isAssumed ? ". If it is of another format, set " + CarryoverConfig.FORMAT : ""));
    }
  }

  /** Equal for two configurations that name one registry. */
  List<?> registry() {
    String url = text(CarryoverConfig.REGISTRY_URL);
    return Arrays.asList(url, url.startsWith("kafka:") ? given.get("bootstrap.servers") : null);
  }

  /** Whether what stands in the place of a topic is the subject itself. */
  boolean namesSubjects() {
    return destination == Preset.Destination.SUBJECT;
  }

  private Kind kindOf(String topic) {
    return namesSubjects() ? Kind.ORDINARY : streams.kindOf(topic);
  }

  /** Whether values are written as state: with the prefix, and under no subject of the topic. */
  boolean isState(@Nullable String topic) {
    return destination == Preset.Destination.STORE || topic == null || isInternal(topic);
  }

  /** Whether the topic is one that Kafka Streams made for itself. */
  boolean isInternal(String topic) {
    Kind kind = kindOf(topic);
    return kind == Kind.STORE || kind == Kind.TRANSIT;
  }

  boolean isNamedLikeInternal(@Nullable String topic) {
    return topic != null && kindOf(topic) != Kind.ORDINARY;
  }

  /**
   * Whether the headers that come with a value are those of whichever record is being processed.
   */
  boolean isStore(@Nullable String topic) {
    return destination == Preset.Destination.STORE || topic == null || kindOf(topic) == Kind.STORE;
  }

  String cannotRead(@Nullable String topic) {
    return "Cannot read " + describe("from", topic);
  }

  String cannotWrite(@Nullable String topic) {
    return "Cannot write " + describe("for", topic);
  }

  /** Such as {@code the value from topic "orders"}. */
  private String describe(String preposition, @Nullable String topic) {
    if (namesSubjects()) {
      return "the value under subject \"" + topic + "\"";
    }
    return "the %s %s %s"
        .formatted(side(), preposition, topic == null ? "a store" : "topic \"" + topic + "\"");
  }
}
