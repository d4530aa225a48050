package dev.carryover.broker;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Map.entry;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.metadata.storage.Formatter;
import org.jspecify.annotations.Nullable;

/** A single-node KRaft broker that listens on loopback only. Transactions work. */
public final class LocalBroker implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final int NODE = 1;
  private static final String LOCK_FILE = "carryover.lock";

  private final Path data;
  private final boolean temporary;
  private int port;
  private @Nullable KafkaRaftServer server;
  private @Nullable FileChannel folderLock;

  private LocalBroker(Path data, boolean temporary, int port) {
    this.data = data.toAbsolutePath();
    this.temporary = temporary;
    this.port = port;
  }

  /** Starts on a free port, in a temporary folder that {@link #close} deletes. */
  public static LocalBroker start() {
    try {
      return started(new LocalBroker(Files.createTempDirectory("carryover-broker-"), true, 0));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot create a temporary folder for the broker", e);
    }
  }

  /**
   * Starts in a folder that outlives the broker.
   *
   * @param data a folder that is missing, empty, or left by an earlier broker
   * @param port 0 for any free port
   */
  public static LocalBroker start(Path data, int port) {
    return started(new LocalBroker(data, false, port));
  }

  private static LocalBroker started(LocalBroker broker) {
    try {
      broker.restart();
      return broker;
    } catch (RuntimeException e) {
      broker.close();
      throw e;
    }
  }

  public synchronized String bootstrapServers() {
    return HOST + ":" + port;
  }

  /** Creates topics of one partition. */
  public void createTopics(String... names) {
    createTopics(1, names);
  }

  public void createTopics(int partitions, String... names) {
    List<NewTopic> topics =
        Arrays.stream(names).map(name -> new NewTopic(name, partitions, (short) 1)).toList();
    try (Admin admin =
        Admin.create(Map.of(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, bootstrapServers()))) {
      admin.createTopics(topics).all().toCompletionStage().toCompletableFuture().join();
    } catch (CompletionException e) {
      throw new KafkaException("Cannot create " + List.of(names) + ": " + e.getMessage(), e);
    }
  }

  /** Stops the broker and keeps its data, for {@link #restart}. */
  public synchronized void stop() {
    if (server != null) {
      server.shutdown();
      server.awaitShutdown();
      server = null;
    }
  }

  /** Stops the broker if it runs, and starts it on the same port and data. */
  public synchronized void restart() {
    stop();
    int controllerPort;
    // Both are held at once, so that they differ, and a taken port fails before Kafka starts.
    try (ServerSocket clients = listen(port);
        ServerSocket controller = listen(0)) {
      port = clients.getLocalPort();
      controllerPort = controller.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(
          "The broker cannot listen on %s: %s".formatted(bootstrapServers(), e.getMessage()), e);
    }
    prepareFolder();
    server = new KafkaRaftServer(new KafkaConfig(config(controllerPort), false), Time.SYSTEM);
    server.startup();
  }

  @Override
  public synchronized void close() {
    stop();
    try {
      if (folderLock != null) {
        folderLock.close();
        folderLock = null;
      }
      if (temporary) {
        Utils.delete(data.toFile());
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot clean up the broker's folder " + data, e);
    }
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, InetAddress.getAllByName(HOST)[0]);
  }

  private void prepareFolder() {
    if (folderLock != null) {
      return;
    }
    try (Stream<Path> entries = Files.list(Files.createDirectories(data))) {
      boolean formatted = Files.exists(data.resolve("meta.properties"));
      if (!formatted && entries.anyMatch(entry -> !entry.endsWith(LOCK_FILE))) {
        throw new IOException("it holds files that are not a broker's");
      }
      // Kafka takes its own lock only after it has begun to write to the metadata log.
      folderLock = FileChannel.open(data.resolve(LOCK_FILE), CREATE, WRITE);
      if (folderLock.tryLock() == null) {
        throw new OverlappingFileLockException();
      }
      if (!formatted) {
        format();
      }
    } catch (OverlappingFileLockException e) {
      throw new KafkaException("Another broker is running in " + data, e);
    } catch (Exception e) {
      throw new KafkaException("The broker cannot use %s: %s".formatted(data, e.getMessage()), e);
    }
  }

  private void format() throws Exception {
    new Formatter()
        .setPrintStream(new PrintStream(OutputStream.nullOutputStream()))
        .setNodeId(NODE)
        .setClusterId(Uuid.randomUuid().toString())
        .setControllerListenerName("CONTROLLER")
        .addDirectory(data.toString())
        .setMetadataLogDirectory(data.toString())
        .run();
  }

  private Map<String, String> config(int controllerPort) {
    String controller = HOST + ":" + controllerPort;
    return Map.ofEntries(
        entry("process.roles", "broker,controller"),
        entry("node.id", String.valueOf(NODE)),
        entry("log.dirs", data.toString()),
        entry("listeners", "PLAINTEXT://" + bootstrapServers() + ",CONTROLLER://" + controller),
        entry("controller.listener.names", "CONTROLLER"),
        entry("controller.quorum.voters", NODE + "@" + controller),
        // One node can hold only one replica, and one partition is quickest to create.
        entry("offsets.topic.replication.factor", "1"),
        entry("offsets.topic.num.partitions", "1"),
        entry("transaction.state.log.replication.factor", "1"),
        entry("transaction.state.log.min.isr", "1"),
        entry("transaction.state.log.num.partitions", "1"),
        entry("share.coordinator.state.topic.replication.factor", "1"),
        entry("share.coordinator.state.topic.min.isr", "1"),
        entry("group.initial.rebalance.delay.ms", "0"),
        // The default takes 128 MB of the heap that the broker shares with its caller.
        entry("log.cleaner.dedupe.buffer.size", "2097152"));
  }
}
