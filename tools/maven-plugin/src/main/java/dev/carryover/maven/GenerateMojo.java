package dev.carryover.maven;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.jspecify.annotations.Nullable;

/** Writes Java records or Kotlin data classes for a schema, and adds them to the sources. */
@Mojo(name = "generate", defaultPhase = LifecyclePhase.GENERATE_SOURCES, threadSafe = true)
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
public final class GenerateMojo extends SchemaMojo {
  /** A file, SUBJECT:VERSION or SUBJECT:latest. */
  @Parameter(required = true)
  String schema;

  /** The package of the types. */
  @Parameter(required = true)
  String packageName;

  /** Whether to write Kotlin. */
  @Parameter boolean kotlin;

  /** The paths of the fields to keep, such as items.sku. The default is all fields. */
  @Parameter List<String> only = List.of();

  /** The type to start from, in a file that has several. */
  @Parameter @Nullable String type;

  @Override
  void perform() throws IOException, MojoFailureException {
    File out =
        buildFolder().resolve("generated-sources/carryover-" + execution.getExecutionId()).toFile();
    project.addCompileSourceRoot(out.getPath());

    List<String> command = command("generate");
    if (fileOf(schema).isFile()) {
      // Naming a registry for another goal must not make this one run again.
      command.remove("--registry=" + registry);
    }
    option(command, "--package", packageName);
    option(command, "--out", out);
    option(command, "--only", only.isEmpty() ? null : String.join(",", only));
    option(command, "--type", type);
    if (kotlin) {
      command.add("--kotlin");
    }
    command.addAll(List.of("--", argument(schema)));

    Stamp stamp = stamp(List.of(command));
    watch(stamp, schema);
    stamp.watch(out);
    if (schema.endsWith(":latest") || !isUpToDate(stamp)) {
      FileUtils.deleteDirectory(out); // It may have types that the schema has lost.
      runWithCredentials(List.of(command));
      stamp.save();
    }
  }
}
