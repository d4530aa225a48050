package dev.carryover.cli.records;

import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.cluster.RangeOptions;
import dev.carryover.cli.cluster.TopicReader;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.format.JsonText;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "scan",
    description = {
      "Count a topic's records by schema version, and try a reader on each.",
      "The status is 0 if all can be read, 1 if some cannot, and 2 if the scan failed."
    },
    exitCodeOnExecutionException = 2,
    footer = {"%nExample:", "  carryover scan orders --reader order.avsc --config app.properties"})
@SuppressWarnings("NullAway.Init") // picocli sets the parameter.
public final class ScanCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TOPIC", description = "The topic to read.")
  String topic;

  @Option(
      names = "--reader",
      paramLabel = "SCHEMA",
      description = "Say what this schema cannot read or would carry: a file, or SUBJECT:VERSION.")
  @Nullable String readerSchema;

  @Option(names = "--json", description = "Print the report as one JSON object.")
  boolean json;

  @Mixin RangeOptions range = new RangeOptions();
  @Mixin Connection connection = new Connection();

  private final Terminal terminal;

  public ScanCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    try (Connection opened = connection) {
      var reader = readerSchema == null ? null : new ReaderSchema(opened.schema(readerSchema));
      Scan scan = new Scan(opened.registry(topic, false), topic, reader);
      boolean whole;
      try (TopicReader records = TopicReader.open(opened.kafkaConfig(), topic, range);
          Progress bar = new Progress(terminal.err(), terminal.errIsTerminal(), records.total())) {
        Optional.ofNullable(records.heldBack()).ifPresent(terminal::note);
        whole = range.isAll() && records.heldBack() == null;
        terminal.onInterrupt(records::stop);
        for (var record = records.next(); record != null; record = records.next()) {
          scan.add(record);
          bar.step();
        }
      }
      if (terminal.isInterrupted()) {
        // A verdict on part of the topic would pass for one on all of it.
        return 2;
      }
      ScanReport report = scan.report(whole);
      if (json) {
        JsonText.println(report.toJson(), terminal.out());
      } else {
        report.print(terminal);
      }
      return report.unreadable() == 0 ? 0 : 1;
    }
  }
}
