package dev.carryover.registry.internal.journal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The journal behind {@code mock://scope}. It lasts as long as the JVM. */
public final class MemoryJournal implements Journal {
  private static final Map<String, MemoryJournal> SCOPES = new ConcurrentHashMap<>();

  private final Catalog catalog = new Catalog();

  private MemoryJournal() {}

  public static Journal of(String scope) {
    return SCOPES.computeIfAbsent(scope, unused -> new MemoryJournal());
  }

  @Override
  public SchemaIndex known() {
    return catalog.schemas();
  }

  @Override
  public SchemaIndex current() {
    return catalog.schemas();
  }

  @Override
  public synchronized <T> T write(Function<Catalog, Decision<T>> decide) {
    Decision<T> decision = decide.apply(catalog);
    if (decision.change() != null) {
      catalog.apply(decision.change(), System.currentTimeMillis());
    }
    return decision.answer();
  }

  @Override
  public void close() {}
}
