package dev.carryover.maven;

import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.ResolutionScope;

/** Registers each subject's class or schema file. */
@Mojo(
    name = "register",
    defaultPhase = LifecyclePhase.DEPLOY,
    requiresDependencyResolution = ResolutionScope.COMPILE_PLUS_RUNTIME,
    threadSafe = true)
public final class RegisterMojo extends SubjectsMojo {
  @Override
  void perform() throws MojoFailureException {
    runWithCredentials(forEachSubject(command("registry", "register")));
  }
}
