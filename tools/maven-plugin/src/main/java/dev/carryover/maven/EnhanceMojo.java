package dev.carryover.maven;

import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Makes generated Avro and Thrift classes keep their unknown fields. */
@Mojo(name = "enhance", defaultPhase = LifecyclePhase.PROCESS_CLASSES, threadSafe = true)
public final class EnhanceMojo extends CommandMojo {
  /** The folders and jars to rewrite. The default is the project's main classes. */
  @Parameter List<File> paths = List.of();

  @Override
  void perform() throws IOException, MojoFailureException {
    if (paths.isEmpty() && !classesFolder().exists()) {
      getLog().info("No classes to enhance");
      return;
    }
    List<File> all = paths.isEmpty() ? List.of(classesFolder()) : paths;
    List<String> command = new ArrayList<>(List.of("enhance"));
    all.forEach(path -> command.add(path.getAbsolutePath()));
    Stamp stamp = stamp(List.of(command));
    all.forEach(stamp::watch);
    if (!isUpToDate(stamp)) {
      run(List.of(command), null, null);
      stamp.save();
    }
  }
}
