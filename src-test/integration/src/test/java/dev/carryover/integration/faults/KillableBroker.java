package dev.carryover.integration.faults;

import dev.carryover.integration.Program;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;

/** A broker on loopback, in a JVM of its own. */
final class KillableBroker implements AutoCloseable {
  /** A killed broker cannot come back until its session has ended, so that is short. */
  private static final String SETTINGS =
      """
      process.roles=broker,controller
      node.id=1
      log.dirs=data
      listeners=PLAINTEXT://127.0.0.1:%1$d,CONTROLLER://127.0.0.1:%2$d
      controller.listener.names=CONTROLLER
      controller.quorum.voters=1@127.0.0.1:%2$d
      broker.heartbeat.interval.ms=200
      broker.session.timeout.ms=2000
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      group.initial.rebalance.delay.ms=0
      log.cleaner.dedupe.buffer.size=2097152
      """;

  private final Path folder;
  private final int port;
  private final String settings;
  private Program process;

  KillableBroker(Path folder) throws Exception {
    this.folder = folder;
    try (var clients = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        var controller = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = clients.getLocalPort();
      settings = SETTINGS.formatted(port, controller.getLocalPort());
    }
    String data = folder.resolve("data").toString();
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(1)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName("CONTROLLER")
        .addDirectory(data)
        .setMetadataLogDirectory(data)
        .run();
    start();
  }

  /** Starts on the same port and data each time. */
  void start() throws IOException, InterruptedException {
    process = ChildJvm.start(folder, KillableBroker.class, settings);
    process.await("(Started)");
  }

  String bootstrapServers() {
    return "127.0.0.1:" + port;
  }

  /** With SIGKILL. Returns the exit status. */
  int kill() throws IOException, InterruptedException {
    return process.kill().status();
  }

  @Override
  public void close() {
    process.close();
  }

  public static void main(String[] args) throws IOException {
    ChildJvm.endWithParent();
    Properties settings = new Properties();
    settings.load(new StringReader(args[0]));
    var server = new KafkaRaftServer(new KafkaConfig(settings, false), Time.SYSTEM);
    server.startup();
    System.out.println("Started");
    server.awaitShutdown();
  }
}
