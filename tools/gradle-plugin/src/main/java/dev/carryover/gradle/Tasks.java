package dev.carryover.gradle;

import static java.util.Objects.requireNonNull;

import dev.carryover.gradle.CarryoverExtension.Types;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.gradle.api.Project;
import org.gradle.api.Task;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.Dependency;
import org.gradle.api.attributes.Usage;
import org.gradle.api.attributes.java.TargetJvmEnvironment;
import org.gradle.api.file.Directory;
import org.gradle.api.file.DirectoryProperty;
import org.gradle.api.file.FileCollection;
import org.gradle.api.plugins.JavaPluginExtension;
import org.gradle.api.provider.Provider;
import org.gradle.api.tasks.ClasspathNormalizer;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.jvm.toolchain.JavaToolchainService;

/** Adds the tasks to a project, with the inputs that tell Gradle when each must run again. */
final class Tasks {
  private static final String GROUP = "carryover";
  private static final List<String> LANGUAGES = List.of("java", "kotlin", "groovy", "scala");
  private static final List<String> SCHEMA_FILES =
      List.of("**/*.avsc", "**/*.avdl", "**/*.avpr", "**/*.proto", "**/*.thrift", "**/*.json");

  private final Project project;
  private final CarryoverExtension settings;
  private final CommandLines lines;
  private final JavaPluginExtension java;
  private final SourceSet main;
  private final Tool tool;

  Tasks(Project project) {
    this.project = project;
    this.settings = project.getExtensions().create("carryover", CarryoverExtension.class);
    this.lines = new CommandLines(settings, project.getGradle().getStartParameter().isOffline());
    this.java = project.getExtensions().getByType(JavaPluginExtension.class);
    this.main = java.getSourceSets().getByName(SourceSet.MAIN_SOURCE_SET_NAME);
    this.tool = project.getObjects().newInstance(Tool.class);
  }

  void register() {
    settings.getEnhance().convention(true);
    findTool();
    java.getSourceSets().configureEach(this::enhanceAfterCompiling);

    TaskProvider<Task> generate = project.getTasks().register("carryoverGenerate");
    generate.configure(task -> describe(task, "Writes types for the project's schemas."));
    settings.getGenerate().all(types -> generate(types, generate));

    TaskProvider<CommandTask> record =
        forSubjects("carryoverRecord", "Adds changed schemas to the history.", lines::record);
    TaskProvider<CommandTask> check =
        forSubjects("carryoverCheck", "Fails on a change that breaks a subject.", lines::check);
    TaskProvider<CommandTask> register =
        forSubjects("carryoverRegister", "Registers the project's schemas.", lines::register);
    register.configure(task -> task.mustRunAfter(check));
    check.configure(
        task -> {
          task.mustRunAfter(record);
          // It stays empty, but a task without an output is never up to date.
          task.getOutput().set(project.getLayout().getBuildDirectory().dir("tmp/carryoverCheck"));
          task.getSources().from(settings.getHistory().map(List::of).orElse(List.of()));
          Provider<Boolean> asksRegistry = project.provider(lines::checkAsksRegistry);
          task.getOutputs().upToDateWhen(unused -> !asksRegistry.get());
        });
    project.getTasks().named("check", task -> task.dependsOn(check));
  }

  private void findTool() {
    String version = getClass().getPackage().getImplementationVersion();
    Dependency cli = project.getDependencies().create("dev.carryover:carryover-cli:" + version);
    // Detached, so that rules which align the project's own versions leave the tool's alone.
    Configuration jars = project.getConfigurations().detachedConfiguration(cli);
    jars.getAttributes()
        .attribute(
            Usage.USAGE_ATTRIBUTE, project.getObjects().named(Usage.class, Usage.JAVA_RUNTIME))
        .attribute(
            TargetJvmEnvironment.TARGET_JVM_ENVIRONMENT_ATTRIBUTE,
            project
                .getObjects()
                .named(TargetJvmEnvironment.class, TargetJvmEnvironment.STANDARD_JVM));
    tool.getJars().from(jars);

    // The tool loads the project's classes, which may be too new for the JVM that runs Gradle.
    tool.getJava()
        .set(
            project
                .getExtensions()
                .getByType(JavaToolchainService.class)
                .launcherFor(java.getToolchain())
                .filter(launcher -> launcher.getMetadata().getLanguageVersion().canCompileOrRun(17))
                .map(launcher -> launcher.getExecutablePath().getAsFile().getPath()));
  }

  private void enhanceAfterCompiling(SourceSet sources) {
    List<String> compilers = LANGUAGES.stream().map(sources::getCompileTaskName).toList();
    project
        .getTasks()
        .named(compilers::contains)
        .configureEach(
            task -> {
              // Kotlin's task has this property too, but no type in common with Java's.
              var classes =
                  (DirectoryProperty) requireNonNull(task.property("destinationDirectory"));
              task.getInputs().property("carryover.enhance", settings.getEnhance());
              task.getInputs()
                  .files(tool.getJars())
                  .withPropertyName("carryover.jars")
                  .withNormalizer(ClasspathNormalizer.class);
              task.doLast("carryoverEnhance", new Enhance(tool, settings.getEnhance(), classes));
            });
  }

  private void generate(Types types, TaskProvider<Task> all) {
    String name = types.getName();
    Provider<Directory> out =
        project.getLayout().getBuildDirectory().dir("generated/sources/carryover/" + name);
    TaskProvider<CommandTask> one =
        command(
            "carryoverGenerate" + name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1),
            "Writes the types of " + name + ".",
            () -> lines.generate(types, out.get().getAsFile()),
            () -> Stream.ofNullable(types.getSchema().getOrNull()));
    one.configure(
        task -> {
          task.getOutput().set(out);
          Provider<String> schema = types.getSchema();
          task.getOutputs().upToDateWhen(unused -> !schema.get().endsWith(":latest"));
        });
    all.configure(task -> task.dependsOn(one));
    main.getJava().srcDir(one.flatMap(CommandTask::getOutput));
  }

  private TaskProvider<CommandTask> forSubjects(
      String name, String description, Callable<List<List<String>>> commands) {
    TaskProvider<CommandTask> provider =
        command(
            name,
            description,
            commands,
            () ->
                settings.getSubjects().stream()
                    .flatMap(subject -> Stream.ofNullable(subject.getSchema().getOrNull())));
    provider.configure(
        task -> {
          task.getClassPath().from(main.getRuntimeClasspath(), main.getCompileClasspath());
          task.onlyIf(
              "the carryover block has subjects",
              self -> !((CommandTask) self).getCommands().get().isEmpty());
        });
    return provider;
  }

  private TaskProvider<CommandTask> command(
      String name,
      String description,
      Callable<List<List<String>>> commands,
      Callable<Stream<String>> schemas) {
    return project
        .getTasks()
        .register(
            name,
            CommandTask.class,
            task -> {
              describe(task, description);
              task.getTool().set(tool);
              task.getCommands().set(project.provider(commands));
              task.getSources()
                  .from(settings.getConfig().map(List::of).orElse(List.of()))
                  .from(settings.getImportPaths())
                  .from(project.provider(() -> schemas.call().map(this::filesOf).toList()));
            });
  }

  /** The schema, if it is a path, and every file that it is likely to import. */
  private FileCollection filesOf(String schema) {
    // Gradle's own file() would take SUBJECT:VERSION for a URL.
    File file =
        new File(schema).isAbsolute()
            ? new File(schema)
            : new File(project.getProjectDir(), schema);
    if (!file.isFile()) {
      return project.files();
    }
    File build = project.getLayout().getBuildDirectory().get().getAsFile();
    return project.files(
        Imports.of(file, settings.getImportPaths().getFiles()),
        project
            .files(file.getParentFile(), "src")
            .getAsFileTree()
            .matching(
                files ->
                    files.include(SCHEMA_FILES).exclude(each -> each.getFile().equals(build))));
  }

  private static void describe(Task task, String description) {
    task.setGroup(GROUP);
    task.setDescription(description);
  }
}
