package dev.carryover.internal;

import dev.carryover.CarryoverConfig;
import dev.carryover.SubjectNameStrategy;
import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The subject of a topic's records: by the registry's association, by one of Confluent's strategies
 * (known by their class names) or by the application's own, and within the topic's context.
 */
public final class Subjects {
  /** Asks the registry which subjects it associates with a topic. */
  interface Associations {
    List<String> of(@Nullable String clusterId, String topic);
  }

  private final Settings settings;
  private final Associations registry;
  private final boolean followsAssociations;

  /** Null if a topic must have an association. */
  private final @Nullable SubjectNameStrategy strategy;

  private final UnaryOperator<String> contexts;
  private final BoundedCache<String, List<String>> associated = new BoundedCache<>();
  private final BoundedCache<String, String> forIds = new BoundedCache<>();
  private volatile @Nullable String clusterId;

  Subjects(Settings settings, Associations registry) {
    this.settings = settings;
    this.registry = registry;
    String name = settings.text(Config.SUBJECT_STRATEGY).replace(Config.STRATEGIES, "");
    this.followsAssociations = name.equals("AssociatedNameStrategy");
    this.strategy = followsAssociations ? fallback(settings) : strategy(name, settings);
    this.contexts = contexts(settings);
    this.clusterId = (String) settings.find(Config.CLUSTER_ID);
  }

  /** For a caller with no registry client. Each question opens one, and closes it. */
  public static Subjects forTools(Map<String, ?> config, boolean isKey) {
    return new Subjects(
        new Settings(config, isKey, Preset.Destination.TOPIC),
        (clusterId, topic) -> {
          if (config.get(CarryoverConfig.REGISTRY_URL) == null) {
            return List.of();
          }
          try (SchemaRegistry registry = SchemaRegistry.open(config)) {
            return registry.associatedSubjects(clusterId, topic, isKey);
          }
        });
  }

  /** Narrows associations to those of the cluster that the client turns out to use. */
  void setClusterId(String id) {
    clusterId = id;
  }

  /** The subject that a value of this type is registered under. */
  public String of(String topic, @Nullable String typeName) {
    if (settings.namesSubjects()) {
      return topic;
    }
    String subject = association(topic);
    if (subject == null) {
      if (strategy == null) {
        throw new RegistryException(
            "the registry associates no subject with the topic, and %s is NONE"
                .formatted(Config.FALLBACK),
            null);
      }
      subject = strategy.subjectName(topic, settings.isKey(), typeName);
    }
    return Contexts.within(contextOf(topic), subject);
  }

  /** The context that {@code context.name.strategy} gives the topic, or the empty string. */
  String contextOf(@Nullable String topic) {
    return topic == null ? "" : contexts.apply(topic);
  }

  /**
   * What the topic's readers tell the registry when they ask for an id: the subject or, if that
   * depends on a type that they don't know yet, only its context.
   */
  public String forIds(@Nullable String topic) {
    return topic == null ? "" : forIds.get(topic, this::withoutType);
  }

  private String withoutType(String topic) {
    if (settings.namesSubjects()) {
      return topic;
    }
    if (settings.isInternal(topic)) {
      return contextOf(topic) + topic + "-" + settings.side();
    }
    if (association(topic) == null && strategy == null) {
      return contextOf(topic);
    }
    try {
      String subject = of(topic, "One");
      return subject.equals(of(topic, "Another")) ? subject : Contexts.of(subject);
    } catch (RuntimeException onlyKnowsItsOwnTypes) {
      return contextOf(topic);
    }
  }

  private @Nullable String association(String topic) {
    if (!followsAssociations) {
      return null;
    }
    List<String> subjects = associated.get(topic, this::askForAssociations);
    return subjects.isEmpty() ? null : subjects.get(0);
  }

  private List<String> askForAssociations(String topic) {
    List<String> subjects;
    try {
      subjects = registry.of(clusterId, topic).stream().distinct().toList();
    } catch (RegistryException e) {
      throw new RegistryException(
          "%s. If you use no associations, %s=%sTopicNameStrategy does not ask for them"
              .formatted(
                  e.getMessage(),
                  Config.SUBJECT_STRATEGY.formatted(settings.side()),
                  Config.STRATEGIES),
          e);
    }
    if (subjects.size() > 1) {
      throw new RegistryException(
          "the registry associates the subjects %s with topics of this name. Choose a cluster with %s"
              .formatted(subjects, Config.CLUSTER_ID),
          null);
    }
    return subjects;
  }

  private static @Nullable SubjectNameStrategy fallback(Settings settings) {
    return switch (settings.text(Config.FALLBACK).toUpperCase(Locale.ROOT)) {
      case "TOPIC" -> strategy("TopicNameStrategy", settings);
      case "RECORD" -> strategy("RecordNameStrategy", settings);
      case "TOPIC_RECORD" -> strategy("TopicRecordNameStrategy", settings);
      default -> null;
    };
  }

  private static SubjectNameStrategy strategy(String name, Settings settings) {
    return switch (name) {
      case "TopicNameStrategy" -> (topic, isKey, type) -> topic + (isKey ? "-key" : "-value");
      case "RecordNameStrategy" -> (topic, isKey, type) -> required(type);
      case "TopicRecordNameStrategy" -> (topic, isKey, type) -> topic + "-" + required(type);
      default ->
          instance(
              settings,
              Config.SUBJECT_STRATEGY,
              SubjectNameStrategy.class,
              "dev.carryover.SubjectNameStrategy");
    };
  }

  private static String required(@Nullable String typeName) {
    if (typeName == null) {
      throw new Fault("the subject name strategy needs a record's name, and this is no record");
    }
    return typeName;
  }

  /** The method is found by name, so that a class written for Confluent's interface works. */
  private static UnaryOperator<String> contexts(Settings settings) {
    if (!(settings.find(Config.CONTEXT_STRATEGY) instanceof String name)
        || name.isEmpty()
        || name.endsWith(".NullContextNameStrategy")) {
      return topic -> "";
    }
    Object strategy = instance(settings, Config.CONTEXT_STRATEGY, Object.class, "class");
    Method method;
    try {
      method = strategy.getClass().getMethod("contextName", String.class);
    } catch (NoSuchMethodException e) {
      throw new ConfigException(
          Config.CONTEXT_STRATEGY, name, "expected a public method String contextName(String)");
    }
    return topic -> {
      try {
        Object context = method.invoke(strategy, topic);
        String prefix = context == null ? Contexts.DEFAULT : Contexts.named(context.toString());
        return prefix.equals(Contexts.DEFAULT) ? "" : prefix;
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(name + " gives no context for topic " + topic, e);
      }
    };
  }

  private static <T> T instance(Settings settings, String pattern, Class<T> kind, String expected) {
    String key = pattern.formatted(settings.side());
    String name = settings.text(pattern);
    Class<?> type = (Class<?>) ConfigDef.parseType(key, name, ConfigDef.Type.CLASS);
    try {
      T instance = type.asSubclass(kind).getConstructor().newInstance();
      if (instance instanceof Configurable configurable) {
        configurable.configure(settings.given());
      }
      return instance;
    } catch (ReflectiveOperationException | ClassCastException e) {
      throw new ConfigException(
          key, name, "expected a public %s with a public constructor".formatted(expected));
    }
  }
}
