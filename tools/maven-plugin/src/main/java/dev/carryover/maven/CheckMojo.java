package dev.carryover.maven;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Fails if a class or a schema file would break its subject, in the history or the registry. */
@Mojo(
    name = "check",
    defaultPhase = LifecyclePhase.VERIFY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class CheckMojo extends HistoryMojo {
  /** Whether a subject that the registry lacks passes. If so, a misspelt one does too. */
  @Parameter(property = "carryover.allowNewSubjects")
  boolean allowNewSubjects;

  @Override
  void perform() throws IOException, MojoFailureException {
    if (history == null && registry == null && config == null) {
      throw new MojoFailureException("Set <history> or <registry>, to check against");
    }
    List<List<String>> commands = new ArrayList<>();
    if (history != null) {
      commands.addAll(forEachSubject(checkOfHistory(), "--subject"));
    }
    if (history == null || (registry != null && !settings.isOffline())) {
      List<String> command = check();
      if (allowNewSubjects) {
        command.add("--allow-new-subject");
      }
      commands.addAll(forEachSubject(command, "--subject"));
      runWithCredentials(commands);
    } else {
      Stamp stamp = stamp(commands);
      stamp.watch(history);
      classPath().forEach(stamp::watch);
      subjects.forEach(subject -> watch(stamp, requireNonNull(subject.schema)));
      if (!isUpToDate(stamp)) {
        run(commands, null, null);
        stamp.save();
      }
    }
  }
}
