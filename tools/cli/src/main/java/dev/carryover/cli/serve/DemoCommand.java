package dev.carryover.cli.serve;

import static dev.carryover.cli.cluster.ClusterOptions.BOOTSTRAP_SERVERS;

import dev.carryover.broker.LocalBroker;
import dev.carryover.cli.cluster.ClusterOptions;
import dev.carryover.cli.console.Resources;
import dev.carryover.examples.Example;
import dev.carryover.examples.Example.Report;
import dev.carryover.examples.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

@Command(
    name = "demo",
    description = {
      "Run an example on a real broker, and check what arrives.",
      "Unless a cluster is named, it starts a temporary broker on loopback.",
      "It deletes its topics, but not the subjects in a registry that --config names."
    },
    footer = {"%nExample:", "  carryover demo rolling-upgrade"})
public final class DemoCommand implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      converter = Names.class,
      completionCandidates = Names.class,
      description = "One of: ${COMPLETION-CANDIDATES}. The first is the default.")
  Example example = Example.all().get(0);

  @Mixin ClusterOptions cluster = new ClusterOptions();

  @Override
  public Integer call() throws IOException {
    Map<String, Object> config = cluster.config();
    try (Resources resources = new Resources()) {
      if (example.needsBroker() && !config.containsKey(BOOTSTRAP_SERVERS)) {
        System.out.println("Starting a temporary Kafka broker on loopback...\n");
        Path data = resources.temporaryFolder();
        LocalBroker broker = resources.open(() -> LocalBroker.start(data, 0));
        config.put(BOOTSTRAP_SERVERS, broker.bootstrapServers());
      }
      Report report = example.run(resources.open(() -> new Sandbox(config)));
      System.out.print(report.text());
      if (report.faults().isEmpty()) {
        return ExitCode.OK;
      }
      System.err.println("carryover: the check failed for " + String.join(", ", report.faults()));
      return ExitCode.SOFTWARE;
    }
  }

  static final class Names implements Iterable<String>, ITypeConverter<Example> {
    @Override
    public Iterator<String> iterator() {
      return Example.all().stream().map(Example::name).iterator();
    }

    @Override
    public Example convert(String name) {
      for (Example example : Example.all()) {
        if (example.name().equals(name)) {
          return example;
        }
      }
      throw new TypeConversionException(
          "there is no example '%s'; choose from %s".formatted(name, String.join(", ", this)));
    }
  }
}
