package dev.carryover.gradle;

import java.util.List;
import java.util.stream.Stream;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileSystemOperations;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.Nested;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.OutputDirectory;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** Runs command lines of {@code carryover}. */
@DisableCachingByDefault(because = "The command lines have absolute paths")
public abstract class CommandTask extends DefaultTask {
  @Nested
  public abstract Property<Tool> getTool();

  @Input
  public abstract ListProperty<List<String>> getCommands();

  /** The schema files and other files that the commands may read. */
  @InputFiles
  @PathSensitive(PathSensitivity.ABSOLUTE)
  public abstract ConfigurableFileCollection getSources();

  /** The classes that stand for schemas, with all that they need. */
  @Classpath
  public abstract ConfigurableFileCollection getClassPath();

  /** The task's own folder, which is emptied before each run. */
  @OutputDirectory
  @Optional
  public abstract DirectoryProperty getOutput();

  @Inject
  protected abstract ProviderFactory getProviders();

  @Inject
  protected abstract FileSystemOperations getFileSystem();

  @TaskAction
  public void run() {
    if (getOutput().isPresent()) {
      getFileSystem().delete(spec -> spec.delete(getOutput()));
      getOutput().get().getAsFile().mkdirs();
    }
    // The credentials are no input, so Gradle keeps no trace of them.
    String username = getProviders().gradleProperty("carryoverRegistryUsername").getOrNull();
    String password = getProviders().gradleProperty("carryoverRegistryPassword").getOrNull();
    List<List<String>> commands = getCommands().get().stream().map(this::withClassPath).toList();
    getLogger().lifecycle(getTool().get().run(commands, username, password));
  }

  private List<String> withClassPath(List<String> command) {
    return getClassPath().isEmpty()
        ? command
        : Stream.concat(command.stream(), Stream.of("--class-path=" + getClassPath().getAsPath()))
            .toList();
  }
}
