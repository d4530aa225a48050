package dev.carryover.cli.cluster;

import static dev.carryover.cli.cluster.ClusterOptions.BOOTSTRAP_SERVERS;
import static dev.carryover.registry.SchemaRegistry.URL_CONFIG;

import dev.carryover.SubjectNameStrategy;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.SchemaFiles;
import dev.carryover.cli.schema.ClassOptions;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.SubjectVersion;
import dev.carryover.registry.SchemaRegistry;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that say where Kafka, the registry and schemas are. It connects at first need. */
public final class Connection implements AutoCloseable {
  private static final int PATIENCE_MS = 5000;

  /** An application's identity and classes. With them we would fence it off, or fail to start. */
  private static final Pattern APPLICATION_KEYS =
      Pattern.compile(
          "(group|client|transactional|group\\.instance)\\.id|(key|value)\\.(de)?serializer"
              + "|interceptor\\.classes|metric\\.reporters|partitioner\\.class|enable\\.auto\\.commit"
              + "|specific\\..*|carryover\\.(types|identity|unknown\\.fields|(key|value)\\.(type|schema))");

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = "--registry",
      paramLabel = "URL",
      description = "The schema registry: http(s)://HOST:PORT, or kafka: for one in a topic.")
  @Nullable String registryUrl;

  @Option(
      names = {"-I", "--import-path"},
      paramLabel = "DIR",
      description = "Also look here for what a schema file imports.")
  List<Path> importPath = new ArrayList<>();

  @Option(
      names = "--type",
      paramLabel = "NAME",
      description =
          "The type to use, of several in an .avdl file or, for produce and generate, in any schema.")
  @Nullable String type;

  private Map<String, String> login = Map.of();
  private @Nullable Map<String, Object> settings;
  private @Nullable SchemaRegistry registry;
  private boolean brokerAnswered;

  /** Takes a build tool's credentials, which win over the file's. */
  public void logIn(Map<String, String> keys) {
    login = keys;
  }

  /** The file's settings under those of the flags, in a new map. Nothing is checked. */
  public Map<String, Object> config() {
    if (settings == null) {
      settings = cluster.config();
      settings.keySet().removeIf(APPLICATION_KEYS.asMatchPredicate());
      if (!login.isEmpty()) {
        settings.keySet().removeIf(key -> key.endsWith(".auth.credentials.source"));
        settings.putAll(login);
      }
      if (registryUrl != null) {
        settings.put(URL_CONFIG, registryUrl);
      }
      // Somebody is waiting, so give up sooner than an application would.
      settings.putIfAbsent("http.connect.timeout.ms", String.valueOf(PATIENCE_MS));
      settings.putIfAbsent("http.read.timeout.ms", String.valueOf(2 * PATIENCE_MS));
      settings.putIfAbsent("max.retries", "1");
    }
    return new HashMap<>(settings);
  }

  /** The same, once the cluster has answered: Kafka's clients would wait a minute to say no. */
  public Map<String, Object> kafkaConfig() {
    Map<String, Object> config = config();
    if (!config.containsKey(BOOTSTRAP_SERVERS)) {
      throw Failure.misuse(
          "Name a cluster with --bootstrap-servers, or bootstrap.servers in --config");
    }
    if (!brokerAnswered) {
      greet(config);
      brokerAnswered = true;
    }
    return config;
  }

  private static void greet(Map<String, Object> config) {
    Admin admin = Admin.create(config);
    try {
      var options = new DescribeClusterOptions().timeoutMs(PATIENCE_MS);
      admin.describeCluster(options).clusterId().toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      String problem =
          e.getCause() instanceof TimeoutException
              ? "no answer in %d s".formatted(PATIENCE_MS / 1000)
              : Failure.describe(e.getCause() == null ? e : e.getCause());
      throw new Failure(
              "Cannot reach Kafka at %s: %s".formatted(config.get(BOOTSTRAP_SERVERS), problem), e)
          .advising("Check the address, and the security settings in --config.");
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** Whether the application lets schemas be registered. */
  public boolean registers() {
    return !String.valueOf(config().get("auto.register.schemas")).strip().equalsIgnoreCase("false");
  }

  /** One for the whole command, closed with this. */
  public SchemaRegistry registry() {
    if (registry == null) {
      if (!config().containsKey(URL_CONFIG)) {
        throw Failure.misuse("Name a registry with --registry, or schema.registry.url in --config");
      }
      boolean inKafka = String.valueOf(config().get(URL_CONFIG)).strip().startsWith("kafka:");
      registry = SchemaRegistry.open(inKafka ? kafkaConfig() : config());
    }
    return registry;
  }

  /**
   * The registry as the readers of the topic's keys or values see it, whose context it may have.
   */
  public SchemaRegistry registry(@Nullable String topic, boolean isKey) {
    return topic == null ? registry() : registry().forSubject(idSubject(topic, isKey));
  }

  /** The subject, or only the context, in which the topic's ids are resolved. */
  public String idSubject(String topic, boolean isKey) {
    Map<String, Object> config = config();
    // The tool has none of the application's classes, and reading seldom needs this one.
    config.computeIfPresent(
        isKey ? "key.subject.name.strategy" : "value.subject.name.strategy",
        (key, name) -> name.toString().strip().startsWith("io.confluent.") ? name : null);
    return SubjectNameStrategy.forIds(config, topic, isKey);
  }

  /** The schema that an argument names: a file, SUBJECT:VERSION or SUBJECT:latest. */
  public LoadedSchema schema(String argument) {
    return schema(argument, type);
  }

  /** The same, with another type than the one that {@code --type} names. */
  public LoadedSchema schema(String argument, @Nullable String wantedType) {
    var inRegistry = SubjectVersion.parse(argument);
    return inRegistry.isPresent() && !new File(argument).exists()
        ? LoadedSchema.of(registry(), inRegistry.get().fetch(registry()))
        : new SchemaFiles(importPath, wantedType).load(Path.of(argument));
  }

  public @Nullable String type() {
    return type;
  }

  /** The same, or a class, which may be meant for this subject. */
  public LoadedSchema schema(String argument, ClassOptions classes, @Nullable String subject) {
    return classes.isClass(argument) ? classes.load(argument, subject, config()) : schema(argument);
  }

  @Override
  public void close() {
    if (registry != null) {
      registry.close();
    }
  }
}
