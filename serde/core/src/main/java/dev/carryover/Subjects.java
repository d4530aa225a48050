package dev.carryover;

import dev.carryover.spi.Fault;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Confluent's subject name strategies, known by their class names, and the application's own. */
final class Subjects {
  private Subjects() {}

  static SubjectNameStrategy strategy(Settings settings) {
    String name = settings.text(Config.SUBJECT_STRATEGY);
    return switch (name.replace(Config.STRATEGIES, "")) {
      case "TopicNameStrategy", "AssociatedNameStrategy" ->
          (topic, isKey, type) -> topic + (isKey ? "-key" : "-value");
      case "RecordNameStrategy" -> (topic, isKey, type) -> required(type);
      case "TopicRecordNameStrategy" -> (topic, isKey, type) -> topic + "-" + required(type);
      default -> custom(name, settings);
    };
  }

  private static String required(@Nullable String typeName) {
    if (typeName == null) {
      throw new Fault("the subject name strategy needs a record's name, and this is no record");
    }
    return typeName;
  }

  private static SubjectNameStrategy custom(String name, Settings settings) {
    String key = Config.SUBJECT_STRATEGY.formatted(settings.side());
    Class<?> type = (Class<?>) ConfigDef.parseType(key, name, ConfigDef.Type.CLASS);
    try {
      SubjectNameStrategy strategy =
          type.asSubclass(SubjectNameStrategy.class).getConstructor().newInstance();
      if (strategy instanceof Configurable configurable) {
        configurable.configure(settings.given());
      }
      return strategy;
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new ConfigException(
          key,
          name,
          "expected a public dev.carryover.SubjectNameStrategy with a public constructor");
    }
  }
}
