package dev.carryover.maven;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.maven.artifact.Artifact;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that runs a command for each of the project's subjects. */
abstract class SubjectsMojo extends SchemaMojo {
  /** The subjects that the project writes to, each with a name and a schema. */
  @Parameter(required = true)
  List<Subject> subjects = List.of();

  /**
   * Completes the command once for each subject.
   *
   * @param subjectOption the option that takes the subject, or nothing if it is an argument
   */
  final List<List<String>> forEachSubject(List<String> start, String... subjectOption)
      throws MojoFailureException {
    if (subjects.isEmpty()) {
      throw new MojoFailureException("<subjects> is empty");
    }
    String classPath = classPath().map(File::getPath).collect(joining(File.pathSeparator));
    List<List<String>> commands = new ArrayList<>();
    for (Subject subject : subjects) {
      if (subject.name == null || subject.schema == null) {
        throw new MojoFailureException("Each <subject> needs a <name> and a <schema>");
      }
      List<String> command = new ArrayList<>(start);
      option(command, "--class-path", classPath);
      option(command, "--format", subject.format);
      command.addAll(List.of(subjectOption));
      command.addAll(List.of(subject.name, argument(subject.schema)));
      commands.add(command);
    }
    return commands;
  }

  final Stream<File> classPath() {
    return Stream.concat(
        Stream.of(classesFolder()),
        project.getArtifacts().stream()
            .filter(artifact -> artifact.getArtifactHandler().isAddedToClasspath())
            .map(Artifact::getFile));
  }
}
