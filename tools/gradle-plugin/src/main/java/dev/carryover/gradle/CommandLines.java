package dev.carryover.gradle;

import dev.carryover.gradle.CarryoverExtension.Subject;
import dev.carryover.gradle.CarryoverExtension.Types;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.gradle.api.InvalidUserDataException;
import org.gradle.api.provider.Provider;
import org.jspecify.annotations.Nullable;

/** Says what each task runs. Paths start at the project, which is the commands' working folder. */
record CommandLines(CarryoverExtension settings, boolean isOffline) {
  List<List<String>> generate(Types types, File out) {
    String schema = required(types.getSchema(), "schema", types.getName());
    List<String> command = start("generate");
    if (!schema.matches(".+:(\\d+|latest)")) {
      // Naming a registry for another task must not make this one run again.
      command.remove("--registry=" + settings.getRegistry().getOrNull());
    }
    option(command, "--package", required(types.getPackageName(), "packageName", types.getName()));
    option(command, "--out", out);
    List<String> only = types.getOnly().get();
    option(command, "--only", only.isEmpty() ? null : String.join(",", only));
    option(command, "--type", types.getType().getOrNull());
    flag(command, "--kotlin", types.getKotlin());
    command.addAll(List.of("--", schema));
    return List.of(command);
  }

  List<List<String>> check() {
    boolean hasHistory = settings.getHistory().isPresent();
    boolean hasRegistry = settings.getRegistry().isPresent() || settings.getConfig().isPresent();
    if (!hasHistory && !hasRegistry && !settings.getSubjects().isEmpty()) {
      throw new InvalidUserDataException("Set carryover.history or registry, to check against");
    }
    List<List<String>> commands = new ArrayList<>();
    if (hasHistory) {
      commands.addAll(forEachSubject(checkOfHistory(), "--subject"));
    }
    if (checkAsksRegistry()) {
      List<String> command = start("check");
      flag(command, "--fail-on-warning", settings.getFailOnWarning());
      flag(command, "--allow-new-subject", settings.getAllowNewSubjects());
      commands.addAll(forEachSubject(command, "--subject"));
    }
    return commands;
  }

  boolean checkAsksRegistry() {
    return !settings.getHistory().isPresent() || (settings.getRegistry().isPresent() && !isOffline);
  }

  List<List<String>> record() {
    if (!settings.getHistory().isPresent() && !settings.getSubjects().isEmpty()) {
      throw new InvalidUserDataException("Set carryover.history to the folder to record in");
    }
    List<String> command = checkOfHistory();
    command.add("--record");
    return forEachSubject(command, "--subject");
  }

  List<List<String>> register() {
    return forEachSubject(start("registry", "register"));
  }

  private List<String> checkOfHistory() {
    List<String> command = start("check");
    option(command, "--history", settings.getHistory().getAsFile().getOrNull());
    option(command, "--level", settings.getLevel().getOrNull());
    option(command, "--policy", settings.getPolicy().getOrNull());
    flag(command, "--fail-on-warning", settings.getFailOnWarning());
    return command;
  }

  private List<List<String>> forEachSubject(List<String> start, String... subjectOption) {
    List<List<String>> commands = new ArrayList<>();
    for (Subject subject : settings.getSubjects()) {
      List<String> command = new ArrayList<>(start);
      option(command, "--format", subject.getFormat().getOrNull());
      command.addAll(List.of(subjectOption));
      command.add(subject.getName());
      command.add(required(subject.getSchema(), "schema", subject.getName()));
      commands.add(command);
    }
    return commands;
  }

  private List<String> start(String... name) {
    List<String> command = new ArrayList<>(List.of(name));
    option(command, "--registry", settings.getRegistry().getOrNull());
    option(command, "--config", settings.getConfig().getAsFile().getOrNull());
    settings.getImportPaths().forEach(folder -> option(command, "--import-path", folder));
    return command;
  }

  private static String required(Provider<String> value, String property, String owner) {
    if (!value.isPresent()) {
      throw new InvalidUserDataException(
          "In the carryover block, \"%s\" needs a %s".formatted(owner, property));
    }
    return value.get();
  }

  private static void option(List<String> command, String name, @Nullable Object value) {
    if (value != null) {
      command.add(name + "=" + value);
    }
  }

  private static void flag(List<String> command, String name, Provider<Boolean> isSet) {
    if (isSet.getOrElse(false)) {
      command.add(name);
    }
  }
}
