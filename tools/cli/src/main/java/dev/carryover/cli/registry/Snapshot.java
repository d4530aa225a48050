package dev.carryover.cli.registry;

import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Inventory.Entry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What a registry held when it was read.
 *
 * @param settings those of each subject and, under null, of the registry
 * @param inOtherContexts the subjects that were left out because their ids are counted separately
 */
record Snapshot(
    Map<Key, Entry> versions,
    Map<@Nullable String, Settings> settings,
    Inventory.Ids ids,
    List<String> inOtherContexts) {
  record Key(String subject, int number) {
    static Key of(Entry entry) {
      return new Key(entry.version().subject(), entry.version().version());
    }

    static Key of(Reference to) {
      return new Key(to.subject(), to.version());
    }

    @Override
    public String toString() {
      return subject + ":" + number;
    }
  }

  record Level(Optional<Compatibility> compatibility, Optional<CompatibilityPolicy> policy) {
    static final Level UNSET = new Level(Optional.empty(), Optional.empty());

    @Override
    public String toString() {
      return compatibility.map(Enum::name).orElse("inherited")
          + policy.map(set -> ", " + set).orElse("");
    }
  }

  record Settings(Level level, Inventory.Extras extras) {}

  static Snapshot of(SchemaRegistry registry, Predicate<String> wanted, Meter meter) {
    Inventory inventory = Inventory.of(registry);
    Map<Key, Entry> versions = new LinkedHashMap<>();
    Map<@Nullable String, Settings> settings = new LinkedHashMap<>();
    List<String> inOtherContexts = new ArrayList<>();
    var global =
        new Level(
            Optional.of(registry.compatibility()),
            registry.policy(null).filter(policy -> policy != CompatibilityPolicy.STRICT));
    settings.put(null, new Settings(global, inventory.extras(null)));
    meter.forEach(
        registry.subjects(true).stream().filter(wanted).toList(),
        subject -> {
          if (!Contexts.of(subject).isEmpty()) {
            inOtherContexts.add(subject);
            return;
          }
          for (Entry entry : inventory.entries(subject)) {
            versions.put(Key.of(entry), entry);
          }
          var own = new Level(registry.compatibility(subject), registry.policy(subject));
          settings.put(subject, new Settings(own, inventory.extras(subject)));
        });
    return new Snapshot(versions, settings, inventory.ids(), inOtherContexts);
  }

  Level level(@Nullable String subject) {
    return Optional.ofNullable(settings.get(subject)).map(Settings::level).orElse(Level.UNSET);
  }
}
