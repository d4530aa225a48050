package dev.carryover.maven;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.inject.Inject;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.settings.Server;
import org.apache.maven.settings.Settings;
import org.apache.maven.settings.crypto.DefaultSettingsDecryptionRequest;
import org.apache.maven.settings.crypto.SettingsDecrypter;
import org.apache.maven.settings.crypto.SettingsDecryptionResult;
import org.jspecify.annotations.Nullable;

/** A goal that reads schemas, from files or from a registry. */
@SuppressWarnings("NullAway.Init") // Maven sets the parameters.
abstract class SchemaMojo extends CommandMojo {
  private static final Pattern SCHEMA_FILE =
      Pattern.compile("(?i).*\\.(avsc|avdl|avpr|proto|thrift|json)");

  /** The URL of the schema registry. */
  @Parameter(property = "carryover.registry")
  @Nullable String registry;

  /** The id of the server in settings.xml that has the registry's credentials. */
  @Parameter(property = "carryover.serverId")
  @Nullable String serverId;

  /** A file of client properties, such as the application's own. */
  @Parameter(property = "carryover.config")
  @Nullable File config;

  /** More folders in which to look for what a schema file imports. */
  @Parameter List<File> importPaths = List.of();

  @Parameter(defaultValue = "${settings}", readonly = true)
  Settings settings;

  @Inject SettingsDecrypter decrypter;

  /** Starts a command line with the options that say where schemas are. */
  final List<String> command(String... name) {
    List<String> command = new ArrayList<>(List.of(name));
    option(command, "--registry", registry);
    option(command, "--config", config);
    importPaths.forEach(folder -> option(command, "--import-path", folder));
    return command;
  }

  static void option(List<String> command, String name, @Nullable Object value) {
    if (value != null) {
      command.add(name + "=" + value);
    }
  }

  /** A file's path starts at the project, wherever Maven was started. Anything else stays. */
  final String argument(String schema) {
    File file = fileOf(schema);
    return file.isFile() ? file.getPath() : schema;
  }

  final File fileOf(String schema) {
    File file = new File(schema);
    return file.isAbsolute() ? file : new File(project.getBasedir(), schema);
  }

  /** Watches the schema, if it is a file, and every file that it is likely to import. */
  final void watch(Stamp stamp, String schema) {
    if (config != null) {
      stamp.watch(config);
    }
    File file = fileOf(schema);
    if (file.isFile()) {
      Predicate<Path> isSchema =
          path -> !path.startsWith(buildFolder()) && SCHEMA_FILE.matcher(path.toString()).matches();
      Imports.of(file, importPaths).forEach(stamp::watch);
      stamp.watch(file.getParentFile(), isSchema);
      stamp.watch(new File(project.getBasedir(), "src"), isSchema);
      importPaths.forEach(stamp::watch);
    }
  }

  final void runWithCredentials(List<List<String>> commands) throws MojoFailureException {
    if (serverId == null) {
      run(commands, null, null);
      return;
    }
    Server server = settings.getServer(serverId);
    if (server == null) {
      throw new MojoFailureException("settings.xml has no server with the id " + serverId);
    }
    SettingsDecryptionResult result =
        decrypter.decrypt(new DefaultSettingsDecryptionRequest(server));
    if (!result.getProblems().isEmpty()) {
      throw new MojoFailureException("Cannot decrypt the password of the server " + serverId);
    }
    run(commands, result.getServer().getUsername(), result.getServer().getPassword());
  }
}
