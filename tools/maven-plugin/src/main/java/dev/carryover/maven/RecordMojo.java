package dev.carryover.maven;

import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Adds each schema that has changed to the history, if it is compatible. */
@Mojo(
    name = "record",
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class RecordMojo extends HistoryMojo {
  @Override
  void perform() throws MojoFailureException {
    if (history == null) {
      throw new MojoFailureException("Set <history> to the folder to record in");
    }
    List<String> command = checkOfHistory();
    command.add("--record");
    run(forEachSubject(command, "--subject"), null, null);
  }
}
