package dev.carryover.internal;

import dev.carryover.support.BoundedCache;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A cache for what depends on a schema id, which may mean another schema in each topic. Most keys
 * are used with one topic, which then costs one comparison more than a {@link BoundedCache}.
 */
final class TopicCache<K, V> {
  private static final int MAX_TOPICS = 1000;

  private record Entry<V>(String topic, V value, Map<String, V> otherTopics) {}

  private final BoundedCache<K, Entry<V>> entries = new BoundedCache<>();

  @Nullable V find(@Nullable String topic, K key) {
    Entry<V> entry = entries.find(key);
    if (entry == null) {
      return null;
    }
    String name = nameOf(topic);
    return name.equals(entry.topic()) ? entry.value() : entry.otherTopics().get(name);
  }

  V put(@Nullable String topic, K key, V value) {
    String name = nameOf(topic);
    Entry<V> entry =
        entries.get(key, unused -> new Entry<>(name, value, new ConcurrentHashMap<>()));
    if (name.equals(entry.topic())) {
      entries.put(key, new Entry<>(name, value, entry.otherTopics()));
    } else {
      if (entry.otherTopics().size() >= MAX_TOPICS) {
        entry.otherTopics().clear();
      }
      entry.otherTopics().put(name, value);
    }
    return value;
  }

  private static String nameOf(@Nullable String topic) {
    return topic == null ? "" : topic;
  }
}
