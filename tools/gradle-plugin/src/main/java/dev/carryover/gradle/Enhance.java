package dev.carryover.gradle;

import java.io.File;
import java.util.List;
import org.gradle.api.Action;
import org.gradle.api.Task;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.provider.Provider;

/**
 * The last step of a compiler's task. A task of its own would change another's output, and so make
 * every build compile again.
 */
final class Enhance implements Action<Task> {
  private final Tool tool;
  private final Provider<Boolean> isEnabled;
  private final DirectoryProperty classes;

  Enhance(Tool tool, Provider<Boolean> isEnabled, DirectoryProperty classes) {
    this.tool = tool;
    this.isEnabled = isEnabled;
    this.classes = classes;
  }

  @Override
  public void execute(Task compile) {
    File folder = classes.get().getAsFile();
    if (isEnabled.get() && folder.exists()) {
      compile.getLogger().info(tool.run(List.of(List.of("enhance", folder.getPath())), null, null));
    }
  }
}
