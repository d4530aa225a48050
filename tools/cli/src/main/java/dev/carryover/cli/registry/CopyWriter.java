package dev.carryover.cli.registry;

import static dev.carryover.registry.RegistryMode.IMPORT;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.registry.Snapshot.Level;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.CompatibilityPolicy;
import dev.carryover.registry.RegistryMode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Inventory;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes a plan's changes in the target, and holds the target in the mode IMPORT meanwhile. */
final class CopyWriter {
  private final Terminal terminal;
  private final SchemaRegistry target;

  /** The modes that must change for a while: by subject, and under null the registry's. */
  private final Map<@Nullable String, RegistryMode> modes = new LinkedHashMap<>();

  /** Changes nothing yet. Refuses a target that someone has made read-only. */
  CopyWriter(Terminal terminal, SchemaRegistry target, CopyPlan plan) {
    this.terminal = terminal;
    this.target = target;
    Set<@Nullable String> scopes = new LinkedHashSet<>();
    scopes.add(null);
    plan.imports.forEach(entry -> scopes.add(entry.version().subject()));
    plan.softDeletes.stream().map(Snapshot.Key::subject).forEach(scopes::add);
    scopes.addAll(plan.levels.keySet());
    for (String scope : scopes) {
      RegistryMode mode = target.mode(scope).orElse(IMPORT);
      if (mode == RegistryMode.READONLY) {
        throw new Failure(
                (scope == null ? "The target" : "In the target, subject " + scope)
                    + " is read-only")
            .advising("'carryover registry mode' changes that.");
      }
      if (mode != IMPORT) {
        modes.put(scope, mode);
      }
    }
  }

  /** Returns whether the target was open to other writers until now. */
  boolean enterImportMode() {
    modes.keySet().forEach(scope -> target.setMode(scope, IMPORT));
    return !modes.isEmpty();
  }

  void restoreModes() {
    modes.forEach(target::setMode);
  }

  void write(CopyPlan plan) {
    new Meter(terminal, "Copying", "version")
        .forEach(plan.imports, entry -> target.importVersion(entry.version(), entry.metadata()));
    new Meter(terminal, "Soft-deleting", "version")
        .forEach(plan.softDeletes, key -> target.deleteVersion(key.subject(), key.number(), false));
    new Meter(terminal, "Setting levels", "subject")
        .forEach(
            new ArrayList<>(plan.levels.entrySet()), set -> setLevel(set.getKey(), set.getValue()));
    if (plan.reserve > 0) {
      Inventory.of(target).reserveIds(plan.reserve);
    }
  }

  private void setLevel(@Nullable String subject, Level level) {
    if (subject == null) {
      target.setCompatibility(level.compatibility().orElse(Compatibility.DEFAULT));
      if (level.policy().isPresent() || target.policy(null).isPresent()) {
        target.setPolicy(null, level.policy().orElse(CompatibilityPolicy.STRICT));
      }
      return;
    }
    // Removing the level is the only way to remove a policy.
    if (level.compatibility().isEmpty()
        || (level.policy().isEmpty() && target.policy(subject).isPresent())) {
      target.setCompatibility(subject, null);
    }
    level.compatibility().ifPresent(set -> target.setCompatibility(subject, set));
    level.policy().ifPresent(set -> target.setPolicy(subject, set));
  }
}
