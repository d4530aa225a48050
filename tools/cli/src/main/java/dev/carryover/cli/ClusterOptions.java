package dev.carryover.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach Kafka. Other keys come only from a file, to keep secrets off the command line. */
final class ClusterOptions {
  static final String BOOTSTRAP_SERVERS = "bootstrap.servers";

  @Option(
      names = "--bootstrap-servers",
      paramLabel = "HOST:PORT",
      description = "The Kafka cluster to use. Separate several addresses with commas.")
  @Nullable String bootstrapServers;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Client properties, such as security settings.")
  @Nullable Path file;

  /** A new map, for the caller to add to. */
  Map<String, Object> config() {
    Properties properties = new Properties();
    if (file != null) {
      try (InputStream in = new FileInputStream(file.toFile())) {
        properties.load(in);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read --config", e);
      }
    }
    Map<String, Object> config = new HashMap<>();
    properties.forEach((key, value) -> config.put(key.toString(), value));
    if (bootstrapServers != null) {
      config.put(BOOTSTRAP_SERVERS, bootstrapServers);
    }
    return config;
  }
}
