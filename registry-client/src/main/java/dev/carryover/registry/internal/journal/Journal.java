package dev.carryover.registry.internal.journal;

import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Where a registry keeps its changes. Functions see an up-to-date catalog, one at a time. */
public interface Journal extends AutoCloseable {
  /** What to answer, once the change, if there is one, has been accepted. */
  record Decision<T>(T answer, @Nullable Change change) {}

  /** The schemas seen so far. This neither waits nor connects. */
  SchemaIndex known();

  /**
   * All schemas.
   *
   * @throws dev.carryover.registry.RegistryException if the journal does not exist: a reader that
   *     looks in the wrong place must not conclude that its ids are absent
   */
  SchemaIndex current();

  /** Decides and records, deciding afresh whenever another writer got in between. */
  <T> T write(Function<Catalog, Decision<T>> decide);

  default <T> T read(Function<Catalog, T> query) {
    return write(catalog -> new Decision<>(query.apply(catalog), null));
  }

  /** Records the change, if the function asks for one. */
  default void change(Function<Catalog, Optional<Change>> decide) {
    write(catalog -> new Decision<>(catalog, decide.apply(catalog).orElse(null)));
  }

  /** The id of the Kafka cluster that keeps the journal, if one does. */
  default Optional<String> kafkaCluster() {
    return Optional.empty();
  }

  @Override
  void close();
}
