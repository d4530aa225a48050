package dev.carryover.integration;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.metadata.storage.Formatter;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Three brokers on loopback, each in a JVM of its own. Clients need SASL over TLS. */
final class BrokerProcesses implements AutoCloseable {
  static final int SIZE = 3;
  private static final String PASSWORD = "test-only";
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required"
          + " username=\"app\" password=\"%1$s\" user_app=\"%1$s\";".formatted(PASSWORD);

  /** As on a hosted cluster. A topic may not have a setting that its own name mentions. */
  public static final class Policy implements CreateTopicPolicy {
    @Override
    public void validate(RequestMetadata request) {
      if (request.configs().keySet().stream().anyMatch(request.topic()::contains)) {
        throw new PolicyViolationException("The topic has a forbidden setting");
      }
    }

    @Override
    public void configure(Map<String, ?> configs) {}

    @Override
    public void close() {}
  }

  private final Path folder;
  private final Path keys;
  private final List<Integer> ports = freePorts();
  private final Map<Integer, Program> running = new HashMap<>();

  BrokerProcesses(Path folder) throws IOException {
    this.folder = folder;
    this.keys = folder.resolve("keys.p12");
  }

  /** Makes the key and each broker's storage. */
  void prepare() throws Exception {
    String options = "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass ";
    List<String> keytool = new ArrayList<>(List.of(tool("keytool"), "-keystore", keys.toString()));
    keytool.addAll(List.of((options + PASSWORD).split(" ", -1)));
    new Program(folder, Map.of(), keytool).finish();
    String clusterId = Uuid.randomUuid().toString();
    for (int node = 0; node < SIZE; node++) {
      String data = folder.resolve("data" + node).toString();
      new Formatter()
          .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
          .setNodeId(node)
          .setClusterId(clusterId)
          .setControllerListenerName("CONTROLLER")
          .addDirectory(data)
          .setMetadataLogDirectory(data)
          .run();
    }
  }

  void start(int node) throws IOException {
    Path file = Files.writeString(folder.resolve(node + ".properties"), settings(node));
    List<String> command =
        List.of(
            tool("java"),
            "-Xmx256m",
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "kafka.Kafka",
            file.toString());
    var environment = Map.of("CLASSPATH", System.getProperty("java.class.path"));
    running.put(node, new Program(folder, environment, command));
  }

  /** With SIGKILL. */
  void kill(int node) {
    running.remove(node).close();
  }

  /** A new map, with what a client needs. */
  Map<String, Object> connection() {
    Map<String, Object> config = new HashMap<>();
    config.put(
        "bootstrap.servers",
        IntStream.range(0, SIZE)
            .mapToObj(node -> "127.0.0.1:" + ports.get(node))
            .collect(joining(",")));
    config.put("security.protocol", "SASL_SSL");
    config.put("sasl.mechanism", "PLAIN");
    config.put("sasl.jaas.config", LOGIN);
    config.put("ssl.truststore.location", keys.toString());
    config.put("ssl.truststore.password", PASSWORD);
    return config;
  }

  private String settings(int node) {
    String voters =
        IntStream.range(0, SIZE)
            .mapToObj(voter -> voter + "@127.0.0.1:" + ports.get(SIZE + voter))
            .collect(joining(","));
    return """
        process.roles=broker,controller
        node.id=%1$d
        log.dirs=data%1$d
        listeners=SASL_SSL://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
        listener.security.protocol.map=SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
        controller.listener.names=CONTROLLER
        controller.quorum.voters=%4$s
        inter.broker.listener.name=SASL_SSL
        sasl.enabled.mechanisms=PLAIN
        sasl.mechanism.inter.broker.protocol=PLAIN
        listener.name.sasl_ssl.plain.sasl.jaas.config=%5$s
        ssl.keystore.location=keys.p12
        ssl.keystore.password=%6$s
        ssl.truststore.location=keys.p12
        ssl.truststore.password=%6$s
        create.topic.policy.class.name=%7$s
        broker.heartbeat.interval.ms=500
        broker.session.timeout.ms=4000
        initial.broker.registration.timeout.ms=180000
        log.cleaner.dedupe.buffer.size=2097152
        """
        .formatted(
            node,
            ports.get(node),
            ports.get(SIZE + node),
            voters,
            LOGIN,
            PASSWORD,
            Policy.class.getName());
  }

  private static List<Integer> freePorts() throws IOException {
    List<ServerSocket> sockets = new ArrayList<>();
    while (sockets.size() < 2 * SIZE) {
      sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
    }
    for (ServerSocket socket : sockets) {
      socket.close();
    }
    return sockets.stream().map(ServerSocket::getLocalPort).toList();
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  @Override
  public void close() {
    running.values().forEach(Program::close);
  }
}
