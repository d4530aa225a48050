package dev.carryover.maven;

import dev.carryover.cli.Build;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.jspecify.annotations.Nullable;

/** A goal that runs commands, and fails the build with what they print. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class CommandMojo extends AbstractMojo {
  /** Whether to do nothing. */
  @Parameter(property = "carryover.skip")
  boolean skip;

  @Parameter(defaultValue = "${project}", readonly = true)
  MavenProject project;

  @Parameter(defaultValue = "${mojoExecution}", readonly = true)
  MojoExecution execution;

  @Override
  public final void execute() throws MojoExecutionException, MojoFailureException {
    if (skip) {
      getLog().info("Skipped");
      return;
    }
    try {
      perform();
    } catch (IOException e) {
      throw new MojoExecutionException(e.toString(), e);
    }
  }

  abstract void perform() throws IOException, MojoFailureException;

  final void run(List<List<String>> commands, @Nullable String username, @Nullable String password)
      throws MojoFailureException {
    // As on the command line. Kafka's clients would fill Maven's log with their comings and goings.
    System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.org.apache.kafka", "warn");
    Build.Result result = Build.run(commands, username, password);
    if (!result.passed()) {
      throw new MojoFailureException("\n" + result.output());
    }
    result.output().lines().forEach(getLog()::info);
  }

  /** A stamp for this execution, which has to run again when the plugin or a command changes. */
  final Stamp stamp(List<List<String>> commands) {
    String name = execution.getGoal() + "-" + execution.getExecutionId();
    var stamp = new Stamp(buildFolder().resolve("carryover").resolve(name), commands.toString());
    execution
        .getMojoDescriptor()
        .getPluginDescriptor()
        .getArtifacts()
        .forEach(artifact -> stamp.watch(artifact.getFile()));
    return stamp;
  }

  final boolean isUpToDate(Stamp stamp) throws IOException {
    boolean isCurrent = stamp.isCurrent();
    if (isCurrent) {
      getLog().info("Up to date");
    }
    return isCurrent;
  }

  final Path buildFolder() {
    return Path.of(project.getBuild().getDirectory());
  }

  final File classesFolder() {
    return new File(project.getBuild().getOutputDirectory());
  }
}
