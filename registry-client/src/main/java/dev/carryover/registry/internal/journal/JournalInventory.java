package dev.carryover.registry.internal.journal;

import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import java.util.List;
import java.util.Optional;

/** Each answer takes one look at the journal, however many versions it covers. */
record JournalInventory(SchemaRegistry registry, Journal journal) implements Inventory {
  @Override
  public Optional<Entry> entry(String subject, int number) {
    return journal.read(catalog -> catalog.entry(subject, number));
  }

  @Override
  public List<Entry> entries(String subject) {
    return journal.read(catalog -> catalog.entries(subject).toList());
  }

  @Override
  public List<Entry> entries() {
    return journal.read(catalog -> catalog.entries().toList());
  }

  @Override
  public Ids ids() {
    return journal.read(catalog -> catalog.schemas().ids());
  }

  @Override
  public void reserveIds(int highest) {
    journal.change(
        catalog -> {
          catalog.requireMode(null, RegistryMode.IMPORT);
          return highest > catalog.schemas().ids().highest()
              ? Optional.of(new Change.Reserve(highest))
              : Optional.empty();
        });
  }

  @Override
  public Optional<String> kafkaCluster() {
    return journal.kafkaCluster();
  }

  @Override
  public void requireExists() {
    journal.current();
  }
}
