package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.bind.UnionType;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.kafka.common.config.ConfigException;

/**
 * What a serde would register for a fresh value of a class. It is for tools, which have no value.
 *
 * @param referenced what the text's references stand for, directly or not, by name
 */
public record ClassSchema(SchemaText text, Map<String, SchemaText> referenced) {
  private static final String SUBJECT = "carryover-class";

  /**
   * Registers the class's schema as a serde does, in a registry that nobody else sees.
   *
   * @param config the application's, of which only the keys that change a schema are used
   * @param isInstalled whether the application has a format, which decides what its usual one is
   * @throws ConfigException if the class does not have exactly one schema
   */
  public static ClassSchema of(
      Class<?> type, boolean isKey, Map<String, ?> config, Predicate<Format> isInstalled) {
    Map<String, Object> used = new HashMap<>(config);
    String jsonType = Config.JSON_TYPE.formatted(isKey ? "key" : "value");
    used.keySet()
        .retainAll(
            List.of(
                CarryoverConfig.FORMAT,
                Config.REMOVE_JAVA_PROPERTIES,
                Config.REFERENCE_STRATEGY,
                jsonType));
    used.replace(jsonType, type);
    used.put(CarryoverConfig.REGISTRY_URL, "mock://" + UUID.randomUUID());
    Settings settings =
        new Preset(used, type, null, isKey, Preset.Destination.TOPIC).over(Map.of(), isKey);

    Class<?> written = settings.type();
    if (written != null && UnionType.isUnion(written)) {
      throw new ConfigException(
          "%s is sealed, and each of its classes has a schema of its own. Name one of %s"
              .formatted(
                  written.getName(),
                  UnionType.classesOf(written).stream().map(Class::getName).toList()));
    }
    Format owner = written == null ? null : Formats.owning(written);
    if (written == null || (owner != null && owner.isGeneric(written))) {
      throw new ConfigException(type.getName() + " can hold any schema, and has none of its own");
    }
    Format format =
        owner != null || settings.namesFormat() || used.containsKey(jsonType)
            ? settings.formatOf(written)
            : Formats.usualAmong(isInstalled, written, settings.types());
    format.check(written, settings.types());
    return registered(format.schemaOf(written, settings.types()), settings);
  }

  private static ClassSchema registered(ParsedSchema schema, Settings settings) {
    Meters meters = new Meters(settings);
    try (Schemas schemas = new Schemas(settings, meters)) {
      Registrar registrar = new Registrar(settings, schemas);
      registrar.register(SUBJECT, schema);
      SchemaText stored = schemas.registry().call(r -> r.latest(SUBJECT)).orElseThrow().schema();
      return new ClassSchema(
          registrar.textToOffer(schema).withReferences(stored.references()),
          schemas.referenced(stored));
    } finally {
      meters.close();
    }
  }
}
