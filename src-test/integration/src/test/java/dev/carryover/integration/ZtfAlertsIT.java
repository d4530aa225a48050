package dev.carryover.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import dev.carryover.enhancer.Enhancer;
import dev.carryover.examples.Sandbox;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Real alerts of the Zwicky Transient Facility get a new publisher, and keep every other byte. */
@ExtendWith(BrokerExtension.class)
@Timeout(180)
class ZtfAlertsIT {
  private static final String DATA = System.getProperty("outside.data", "");
  private static final String PUBLISHER = "An older service";

  /** Written with schemas 3.2 and 3.3. */
  private static final List<String> ALERTS =
      List.of("2019_01_10_739260766315010006.avro", "472263571115115000.avro");

  /** The builder copies every record within the alert. */
  private static final String SERVICE_ON_GENERATED_CLASSES =
      """
      public class Service implements java.util.function.UnaryOperator<ztf.Alert> {
        public ztf.Alert apply(ztf.Alert alert) {
          return ztf.Alert.newBuilder(alert).setPublisher("%s").build();
        }
      }
      """
          .formatted(PUBLISHER);

  @SchemaName("ztf.alert")
  record Alert(String objectId, long candid, String publisher, UnknownFields unknown) {}

  private Sandbox sandbox;

  @BeforeAll
  static void needsData() {
    assumeFalse(DATA.isEmpty(), "-Doutside.data names no folder");
  }

  @BeforeEach
  void open(Broker broker) {
    sandbox = new Sandbox(Map.of("bootstrap.servers", broker.bootstrapServers()));
  }

  @AfterEach
  void close() {
    sandbox.close();
  }

  @Test
  void throughAServiceThatKnowsSchema2() throws IOException {
    Map<String, Object> config = new HashMap<>(sandbox.config());
    config.put("carryover.value.schema", Files.readString(Path.of(DATA, "ztf", "alert-2.0.avsc")));
    republish(
        CarryoverSerde.of(GenericRecord.class, config),
        alert -> {
          alert.put("publisher", PUBLISHER);
          return alert;
        });
  }

  @Test
  void throughAServiceThatKnowsThreeFields() throws IOException {
    republish(
        CarryoverSerde.of(Alert.class, sandbox.config()),
        alert -> new Alert(alert.objectId(), alert.candid(), PUBLISHER, alert.unknown()));
  }

  @Test
  void throughEnhancedClassesOfSchema2(@TempDir Path classes) throws Exception {
    // Java cannot have both the class ztf.alert and the package ztf.alert, so the class is renamed.
    var json = (ObjectNode) new ObjectMapper().readTree(new File(DATA, "ztf/alert-2.0.avsc"));
    json.put("name", "Alert").putArray("aliases").add("ztf.alert");
    Schema schema = new Schema.Parser().parse(json.toString());
    new SpecificCompiler(schema).compileToDestination(null, classes.toFile());
    Files.writeString(classes.resolve("Service.java"), SERVICE_ON_GENERATED_CLASSES);
    compile(classes);
    Enhancer.enhance(List.of(classes));

    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      republish(
          loader.loadClass("ztf.Alert"),
          (UnaryOperator<?>) loader.loadClass("Service").getConstructor().newInstance());
    }
  }

  private static void compile(Path folder) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      Stream<String> sources = files.map(Path::toString).filter(name -> name.endsWith(".java"));
      String[] arguments = Stream.concat(Stream.of("-proc:none"), sources).toArray(String[]::new);
      assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    }
  }

  @SuppressWarnings("unchecked") // The type is compiled only while the test runs.
  private <T> void republish(Class<T> type, UnaryOperator<?> change) throws IOException {
    republish(CarryoverSerde.of(type, sandbox.config()), (UnaryOperator<T>) change);
  }

  private <T> void republish(Serde<T> serde, UnaryOperator<T> change) throws IOException {
    String in = sandbox.topic("alerts");
    String out = sandbox.topic("republished-alerts");
    List<byte[]> expected = new ArrayList<>();
    try (SchemaRegistry registry = SchemaRegistry.open(sandbox.config())) {
      registry.setCompatibility(Compatibility.FORWARD); // 3.3 adds a field with no default.
      for (String file : ALERTS) {
        byte[] alert = framed(Path.of(DATA, "ztf", file), registry, in + "-value");
        sandbox.send(in, new ByteArraySerializer(), file, alert);
        expected.add(withNewPublisher(alert));
      }
    }

    var builder = new StreamsBuilder();
    builder.stream(in, Consumed.with(Serdes.String(), serde))
        .mapValues(alert -> change.apply(alert))
        .to(out, Produced.with(Serdes.String(), serde));
    sandbox.start(builder.build());

    assertThat(sandbox.receive(out, new ByteArrayDeserializer(), ALERTS.size()))
        .extracting(ConsumerRecord::value)
        .containsExactlyElementsOf(expected);
  }

  /** The file's one record, as the observatory encoded it, after its schema's id. */
  private static byte[] framed(Path file, SchemaRegistry registry, String subject)
      throws IOException {
    try (var in = new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
      int id = registry.register(subject, new SchemaText("AVRO", in.getMetaString("avro.schema")));
      ByteBuffer body = in.nextBlock();
      assertThat(in.getBlockCount()).isOne();
      return ByteBuffer.allocate(5 + body.remaining()).put((byte) 0).putInt(id).put(body).array();
    }
  }

  /** Splices the second field, so that no schema has a say in what is expected. */
  private static byte[] withNewPublisher(byte[] alert) throws IOException {
    var in = new ByteArrayInputStream(alert);
    var out = new ByteArrayOutputStream();
    var decoder = DecoderFactory.get().directBinaryDecoder(in, null);
    var encoder = EncoderFactory.get().directBinaryEncoder(out, null);
    out.write(in.readNBytes(5));
    encoder.writeString(decoder.readString());
    assertThat(decoder.readString()).startsWith("ZTF");
    encoder.writeString(PUBLISHER);
    in.transferTo(out);
    return out.toByteArray();
  }
}
