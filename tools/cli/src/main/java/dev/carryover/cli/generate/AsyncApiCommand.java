package dev.carryover.cli.generate;

import dev.carryover.SubjectNameStrategy;
import dev.carryover.cli.cluster.ClusterOptions;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.evolution.SchemaPrinter;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.generator.asyncapi.AsyncApiDocument;
import dev.carryover.generator.asyncapi.AsyncApiDocument.Registered;
import dev.carryover.registry.SchemaRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "asyncapi",
    description = "Print an AsyncAPI 3 document for topics and their latest schemas.",
    footer = {
      "%nExample:",
      "  carryover asyncapi orders payments --config app.properties > asyncapi.json"
    })
public final class AsyncApiCommand implements Callable<Integer> {
  @Parameters(
      arity = "1..*",
      paramLabel = "TOPIC",
      description = "A topic whose values have a subject.")
  List<String> topics = List.of();

  @Option(
      names = "--title",
      paramLabel = "TEXT",
      description = "The document's title. Default: the topics' names.")
  @Nullable String title;

  @Option(
      names = "--api-version",
      paramLabel = "TEXT",
      description = "The version of your API. Default: 1.0.0.")
  String apiVersion = "1.0.0";

  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public AsyncApiCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws IOException {
    List<String> distinct = topics.stream().distinct().toList();
    var document =
        new AsyncApiDocument(
            Objects.requireNonNullElse(title, String.join(", ", distinct)), apiVersion);
    try (Connection unused = connection) {
      addServers(document, connection.config());
      for (String topic : distinct) {
        AsyncApiDocument.requireTopicName(topic);
        String subject = subject(topic, false);
        Registered value =
            latest(subject)
                .orElseThrow(
                    () -> new Failure("The registry has no subject \"%s\"".formatted(subject)));
        document.addTopic(topic, value, latest(subject(topic, true)).orElse(null));
      }
    }
    SchemaPrinter.printJson(terminal, document.toJson());
    return ExitCode.OK;
  }

  private static void addServers(AsyncApiDocument document, Map<String, Object> config) {
    String protocol = String.valueOf(config.getOrDefault("security.protocol", "PLAINTEXT"));
    Stream.of(String.valueOf(config.getOrDefault(ClusterOptions.BOOTSTRAP_SERVERS, "")).split(","))
        .map(address -> address.strip().replaceFirst("^\\w+://", ""))
        .filter(address -> !address.isEmpty())
        .forEach(
            address ->
                document.addServer(address, !protocol.strip().equalsIgnoreCase("PLAINTEXT")));
  }

  /**
   * It fails for a strategy that names subjects after types, which a topic's name does not give.
   */
  private String subject(String topic, boolean isKey) {
    return SubjectNameStrategy.of(connection.config(), isKey).subjectName(topic, isKey, null);
  }

  private Optional<Registered> latest(String subject) {
    SchemaRegistry registry = connection.registry();
    return registry
        .latest(subject)
        .map(
            version -> new Registered(version, LoadedSchema.of(registry, version).parsed().view()));
  }
}
