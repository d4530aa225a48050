package dev.carryover.gradle;

import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.plugins.JavaPlugin;

/** Enhances what the project compiles, and adds tasks for its schemas. */
public final class CarryoverPlugin implements Plugin<Project> {
  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(JavaPlugin.class);
    new Tasks(project).register();
  }
}
