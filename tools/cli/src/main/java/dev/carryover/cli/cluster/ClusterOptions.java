package dev.carryover.cli.cluster;

import dev.carryover.cli.console.Failure;
import dev.carryover.registry.internal.open.Registries;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.PropertyResourceBundle;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Kafka. Other keys come only from a file, to keep secrets off the command line. */
public final class ClusterOptions {
  public static final String BOOTSTRAP_SERVERS = "bootstrap.servers";

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster to use. Separate several addresses with commas.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Client properties, such as the application's own file. Flags win over it.")
  @Nullable Path file;

  /** A new map, for the caller to add to. */
  public Map<String, Object> config() {
    Map<String, Object> config = new HashMap<>();
    if (file != null) {
      // A bundle reads UTF-8 as well as the ISO 8859-1 of older properties files.
      try (InputStream in =
          BOMInputStream.builder().setInputStream(new FileInputStream(file.toFile())).get()) {
        var properties = new PropertyResourceBundle(in);
        properties.keySet().forEach(key -> config.put(key, properties.getString(key)));
      } catch (IOException | IllegalArgumentException e) {
        throw new Failure("Cannot read --config: " + e.getMessage(), e);
      }
    }
    if (bootstrapServers != null) {
      config.put(BOOTSTRAP_SERVERS, bootstrapServers);
    }
    Registries.refusePasswordInServers(config);
    return config;
  }
}
