package dev.carryover.maven;

import java.io.File;
import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** A goal that judges the project's schemas by a history that is checked in. */
abstract class HistoryMojo extends SubjectsMojo {
  /** The folder that has each subject's earlier schemas. */
  @Parameter(property = "carryover.history")
  @Nullable File history;

  /** The history's compatibility level. The default is backward. */
  @Parameter(property = "carryover.level")
  @Nullable String level;

  /** How the history's JSON Schemas are judged: strict, which is the default, or lenient. */
  @Parameter(property = "carryover.policy")
  @Nullable String policy;

  /** Whether a change that is compatible, but may corrupt data, fails the build. */
  @Parameter(property = "carryover.failOnWarning")
  boolean failOnWarning;

  final List<String> check() {
    List<String> command = command("check");
    if (failOnWarning) {
      command.add("--fail-on-warning");
    }
    return command;
  }

  final List<String> checkOfHistory() {
    List<String> command = check();
    option(command, "--history", history);
    option(command, "--level", level);
    option(command, "--policy", policy);
    return command;
  }
}
