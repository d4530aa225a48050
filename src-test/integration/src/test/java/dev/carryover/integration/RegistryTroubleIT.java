package dev.carryover.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.registry.RegistryException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.kstream.Consumed;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an application sees, through the serde, of a registry that is down, refuses or stalls. */
@ExtendWith(BrokerExtension.class)
@Timeout(180)
class RegistryTroubleIT {
  private static final String USER_INFO = "app:sesame";
  private static final String SCHEMA =
      """
      {"type":"record","name":"Ping","fields":[{"name":"number","type":"int"}]}
      """;

  record Ping(int number) {}

  /** Skips what can never be read, and stops for anything else. */
  public static final class SkipBadRecords implements DeserializationExceptionHandler {
    @Override
    public Response handleError(
        ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception e) {
      return e instanceof BadRecordException ? Response.resume() : Response.fail();
    }

    @Override
    public void configure(Map<String, ?> config) {}
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Integer> askedFor = new CopyOnWriteArrayList<>();
  private volatile IntUnaryOperator statusForId = id -> 200;
  private HttpServer registry;
  private Serde<Ping> serde;

  @BeforeEach
  void startRegistry() throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    registry.createContext("/schemas/ids/", this::answer);
    registry.createContext(
        "/schemas/types",
        exchange -> {
          try (exchange) {
            byte[] types = "[\"AVRO\"]".getBytes(UTF_8);
            exchange.sendResponseHeaders(200, types.length);
            exchange.getResponseBody().write(types);
          }
        });
    registry.setExecutor(threads);
    registry.start();
    serde =
        CarryoverSerde.dropping(
            Ping.class,
            Map.of(
                "schema.registry.url", "http://127.0.0.1:" + registry.getAddress().getPort(),
                "basic.auth.credentials.source", "USER_INFO",
                "basic.auth.user.info", USER_INFO,
                "max.retries", "3",
                "retries.wait.ms", "5"));
  }

  @AfterEach
  void stopRegistry() {
    serde.close();
    registry.stop(0);
    threads.shutdownNow();
  }

  @Test
  void briefOutageIsRetriedAndLastingOneIsNoBadRecord() {
    assertThat(read(1)).isEqualTo(new Ping(1));

    statusForId = id -> Collections.frequency(askedFor, id) <= 2 ? 503 : 200;
    assertThat(read(2)).isEqualTo(new Ping(2));

    statusForId = id -> 503;
    assertThatThrownBy(() -> read(3))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining("503");
    assertThat(List.of(read(1), read(2))).containsExactly(new Ping(1), new Ping(2));
    assertThat(askedFor).containsExactly(1, 2, 2, 2, 3, 3, 3, 3);

    statusForId = id -> 200;
    assertThat(read(3)).as("the failure is not remembered").isEqualTo(new Ping(3));
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 403})
  void refusedCredentialsGiveTheStatusAndNoSecret(int status) {
    statusForId = id -> status;

    assertThatThrownBy(() -> read(1))
        .isInstanceOf(RegistryException.class)
        .hasMessageContaining(String.valueOf(status))
        .satisfies(
            e -> {
              assertThat(e.getMessage()).containsIgnoringCase("registry");
              for (Throwable cause = e; cause != null; cause = cause.getCause()) {
                assertThat(cause.toString())
                    .doesNotContain("sesame", "Json")
                    .doesNotContain(Base64.getEncoder().encodeToString(USER_INFO.getBytes(UTF_8)));
              }
            });
    assertThat(askedFor).as("a refusal is not retried").containsExactly(1);
  }

  @Test
  void streamsSkipsABadRecordButNotARefusal(Broker broker) throws Exception {
    String topic = Broker.uniqueName("pings");
    broker.createTopics(topic);
    Map<String, Object> config = new HashMap<>();
    config.put("bootstrap.servers", broker.bootstrapServers());
    statusForId = id -> id == 2 ? 401 : 200;

    List<Ping> seen = new CopyOnWriteArrayList<>();
    var builder = new StreamsBuilder();
    builder.stream(topic, Consumed.with(Serdes.ByteArray(), serde))
        .foreach((key, ping) -> seen.add(ping));
    Properties properties = new Properties();
    properties.putAll(config);
    properties.put("application.id", topic);
    properties.put("commit.interval.ms", "0");
    properties.put("deserialization.exception.handler", SkipBadRecords.class);
    var failure = new CompletableFuture<Throwable>();
    var bytes = new ByteArraySerializer();

    try (Admin admin = broker.admin()) {
      try (var producer = new KafkaProducer<>(config, bytes, bytes);
          var streams = new KafkaStreams(builder.build(), properties)) {
        streams.setUncaughtExceptionHandler(
            e -> {
              failure.complete(e);
              return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
            });
        streams.start();
        producer.send(new ProducerRecord<>(topic, "junk".getBytes(UTF_8))).get();
        producer.send(new ProducerRecord<>(topic, ping(1))).get();
        while (committed(admin, topic) < 2) {
          assertThat(failure).isNotDone();
          Thread.sleep(50);
        }
        producer.send(new ProducerRecord<>(topic, ping(2))).get();
        producer.send(new ProducerRecord<>(topic, ping(3))).get();
        assertThat(failure.get()).hasCauseInstanceOf(RegistryException.class);
      }
      assertThat(seen).containsExactly(new Ping(1));
      assertThat(committed(admin, topic)).as("the refused record's offset").isEqualTo(2);
    }
  }

  @Test
  void stalledLookupHoldsUpNoOtherThread() throws Exception {
    assertThat(read(1)).isEqualTo(new Ping(1));
    var stalled = new CompletableFuture<Void>();
    var released = new CompletableFuture<Integer>();
    statusForId =
        id -> {
          if (id != 2) {
            return 200;
          }
          stalled.complete(null);
          return released.join();
        };

    Future<Ping> slow = threads.submit(() -> read(2));
    try {
      stalled.get();
      Callable<List<Ping>> reader = () -> IntStream.range(0, 1000).mapToObj(i -> read(1)).toList();
      for (Future<List<Ping>> other : threads.invokeAll(Collections.nCopies(15, reader))) {
        assertThat(other.get()).containsOnly(new Ping(1));
      }
      assertThat(read(3)).as("another new id").isEqualTo(new Ping(3));
      assertThat(slow).isNotDone();
    } finally {
      released.complete(200);
    }

    assertThat(slow.get()).isEqualTo(new Ping(2));
    assertThat(askedFor).containsExactly(1, 2, 3);
  }

  private Ping read(int id) {
    return serde.deserializer().deserialize("pings", ping(id));
  }

  /** A ping whose number is also its schema's id. */
  private static byte[] ping(int id) {
    return new byte[] {0, 0, 0, 0, (byte) id, (byte) (id * 2)};
  }

  private static long committed(Admin admin, String group) throws Exception {
    var offsets = admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get();
    return offsets.values().stream().mapToLong(offset -> offset.offset()).sum();
  }

  /** A refusal is plain text that repeats the credentials, as a careless proxy's might. */
  private void answer(HttpExchange exchange) throws IOException {
    int id = Integer.parseInt(exchange.getRequestURI().getPath().replace("/schemas/ids/", ""));
    askedFor.add(id);
    int status = statusForId.applyAsInt(id);
    String text =
        status == 200
            ? new ObjectMapper().writeValueAsString(Map.of("schema", SCHEMA))
            : "Not now, " + exchange.getRequestHeaders().getFirst("Authorization");
    byte[] body = text.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    try (exchange) {
      exchange.getResponseBody().write(body);
    }
  }
}
