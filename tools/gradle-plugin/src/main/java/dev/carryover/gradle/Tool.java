package dev.carryover.gradle;

import static java.nio.charset.StandardCharsets.UTF_8;

import groovy.json.JsonOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.inject.Inject;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Classpath;
import org.gradle.api.tasks.Internal;
import org.gradle.process.ExecOperations;
import org.gradle.process.ExecResult;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@code carryover} in a JVM of its own, so that its Avro, Jackson and Kotlin never meet those
 * of Gradle or of another plugin.
 */
public abstract class Tool {
  @Classpath
  public abstract ConfigurableFileCollection getJars();

  /** The path of {@code java}. Unset, it is the one that runs Gradle. */
  @Internal
  public abstract Property<String> getJava();

  @Inject
  protected abstract ExecOperations getExec();

  @Inject
  protected abstract ProjectLayout getLayout();

  /** Returns what the commands print, or fails the build with it. */
  String run(List<List<String>> commands, @Nullable String username, @Nullable String password) {
    // On stdin, since Gradle logs a process's arguments and any user of the machine can see them.
    Map<String, @Nullable Object> request = new HashMap<>();
    request.put("commands", commands);
    request.put("username", username);
    request.put("password", password);
    var printed = new ByteArrayOutputStream();
    ExecResult result =
        getExec()
            .javaexec(
                spec -> {
                  if (getJava().isPresent()) {
                    spec.setExecutable(getJava().get());
                  }
                  spec.jvmArgs("-XX:TieredStopAtLevel=1");
                  spec.setClasspath(getJars());
                  spec.getMainClass().set("dev.carryover.cli.Build");
                  spec.setWorkingDir(getLayout().getProjectDirectory().getAsFile());
                  spec.setStandardInput(
                      new ByteArrayInputStream(JsonOutput.toJson(request).getBytes(UTF_8)));
                  spec.setStandardOutput(printed);
                  spec.setErrorOutput(printed);
                  spec.setIgnoreExitValue(true);
                });
    String output = printed.toString(UTF_8).stripTrailing();
    if (result.getExitValue() != 0) {
      throw new GradleException(output);
    }
    return output;
  }
}
