package dev.carryover;

import dev.carryover.internal.Config;
import dev.carryover.internal.Subjects;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Names the subject under which a schema is registered. Give an implementation with a public
 * constructor to {@code value.subject.name.strategy} or {@code key.subject.name.strategy}; if it is
 * {@link org.apache.kafka.common.Configurable}, it gets the serde's configuration.
 *
 * <p>A deserializer must learn a topic's context before it knows a record's type. It asks with two
 * made-up type names, and takes the subject if that is the same for both, else only its context.
 */
public interface SubjectNameStrategy {
  /**
   * Returns the subject. The answer is cached.
   *
   * @param typeName the full name of the schema's type, or null if it has none, like a string
   */
  String subjectName(String topic, boolean isKey, @Nullable String typeName);

  /** The strategy that a serializer with this configuration uses, for tools that register. */
  static SubjectNameStrategy of(Map<String, ?> config, boolean isKey) {
    Subjects subjects = Subjects.forTools(config, isKey);
    return (topic, key, typeName) -> subjects.of(topic, typeName);
  }

  /**
   * What a deserializer with this configuration passes to {@link
   * dev.carryover.registry.SchemaRegistry#forSubject} for the topic's ids, for tools that read.
   */
  static String forIds(Map<String, ?> config, String topic, boolean isKey) {
    Map<String, ?> naming = new HashMap<>(config);
    naming.keySet().removeIf(Config::concernsOnlyValues);
    return Subjects.forTools(naming, isKey).forIds(topic);
  }
}
