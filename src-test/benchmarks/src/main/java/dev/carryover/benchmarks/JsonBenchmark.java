package dev.carryover.benchmarks;

import com.alibaba.fastjson2.JSON;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.module.blackbird.BlackbirdModule;
import dev.carryover.CarryoverSerde;
import dev.carryover.benchmarks.Contender.Kafka;
import dev.carryover.benchmarks.WriterBeans.Renamable;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.msgpack.jackson.dataformat.MessagePackFactory;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;

/**
 * Each {@link Workload} in JSON and MessagePack, beside fastjson2 and Jackson. They bind {@link
 * WriterBeans}, and neither keep a number's spelling nor notice a duplicate key.
 */
@State(Scope.Thread)
@OperationsPerInvocation(Data.RECORDS)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class JsonBenchmark {
  static final ObjectMapper JACKSON = jackson(true);
  static final ObjectMapper PACK = new ObjectMapper(new MessagePackFactory());

  @Param public Workload workload;

  List<byte[]> json;
  List<Object> values;
  Kafka narrow;
  Kafka validated;
  Kafka tree;
  Kafka whole;
  private Map<String, Object> config;
  private String firstField;
  private Class<? extends Renamable> bean;
  private ObjectReader reader;
  private ObjectWriter writer;

  /** Apart, so that the JIT compiler sees only one syntax in the rows for JSON. */
  @State(Scope.Thread)
  public static class Packed {
    List<byte[]> payloads;

    @Setup
    public void setUp(JsonBenchmark benchmark) {
      Map<String, Object> config = new HashMap<>(benchmark.config);
      config.put("carryover.format", "msgpack");
      Kafka serde = new Kafka(CarryoverSerde.of(benchmark.workload.writerRecord, config));
      payloads = benchmark.values.stream().map(serde::encode).toList();
    }
  }

  @State(Scope.Thread)
  public static class Beans {
    List<Renamable> values;

    @Setup
    public void setUp(JsonBenchmark benchmark) {
      values = benchmark.json.stream().map(benchmark::boundByFastjson).toList();
    }
  }

  /** Jackson's table of names pays, unless a map's keys flood it. */
  private static ObjectMapper jackson(boolean keepsNames) {
    return new ObjectMapper(
            JsonFactory.builder()
                .configure(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES, keepsNames)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
                .build())
        .registerModule(new BlackbirdModule())
        .setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);
  }

  @Setup
  public void setUp() {
    setUp(Data.bodies(workload.writer()));
  }

  /** Takes the workload's records in Avro. */
  void setUp(List<byte[]> bodies) {
    config = new HashMap<>(Map.of("schema.registry.url", "mock://" + UUID.randomUUID()));
    int id =
        SchemaRegistry.open(config)
            .register("avro", new SchemaText("AVRO", workload.writer().toString()));
    Kafka avro = new Kafka(CarryoverSerde.dropping(workload.writerRecord, config));
    firstField = workload.writer().getFields().get(0).name();

    validated = new Kafka(CarryoverSerde.of(workload.readerRecord, config));
    config.put("json.fail.invalid.schema", false);
    narrow = new Kafka(CarryoverSerde.of(workload.readerRecord, config));
    tree = new Kafka(CarryoverSerde.of(JsonNode.class, config));
    config.put("carryover.format", "json");
    whole = new Kafka(CarryoverSerde.of(workload.writerRecord, config));
    json = bodies.stream().map(body -> whole.encode(avro.decode(Data.framed(id, body)))).toList();
    // Unlike Avro's, these have lists that are decoded already, as an application's own are.
    Kafka fresh = new Kafka(CarryoverSerde.dropping(workload.writerRecord, config));
    values = json.stream().map(fresh::decode).toList();

    bean = WriterBeans.of(workload);
    ObjectMapper mapper = jackson(workload != Workload.ORDER);
    reader = mapper.readerFor(bean);
    writer = mapper.writerFor(bean);
  }

  Renamable boundByFastjson(byte[] payload) {
    return JSON.parseObject(payload, 5, payload.length - 5, StandardCharsets.UTF_8, bean);
  }

  byte[] throughFastjson(byte[] payload) {
    return JSON.toJSONBytes(boundByFastjson(payload).renamed(Contender.NEW_NAME));
  }

  byte[] throughJackson(byte[] payload) throws IOException {
    Renamable value = reader.readValue(payload, 5, payload.length - 5);
    return writer.writeValueAsBytes(value.renamed(Contender.NEW_NAME));
  }

  byte[] throughPackedTree(byte[] payload) throws IOException {
    return PACK.writeValueAsBytes(renamed(PACK.readTree(payload, 5, payload.length - 5)));
  }

  byte[] throughOurTree(byte[] payload) {
    return tree.encode(renamed(tree.decode(payload)));
  }

  JsonNode renamed(Object object) {
    return ((ObjectNode) object).put(firstField, Contender.NEW_NAME);
  }

  static byte[] through(Kafka serde, byte[] payload) {
    return serde.encode(Contender.renamed(serde.decode(payload)));
  }

  @Benchmark
  public void republishBareFastjson(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(throughFastjson(payload));
    }
  }

  @Benchmark
  public void republishBareJackson(Blackhole sink) throws IOException {
    for (byte[] payload : json) {
      sink.consume(throughJackson(payload));
    }
  }

  @Benchmark
  public void republishRecord(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(through(narrow, payload));
    }
  }

  @Benchmark
  public void republishValidated(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(through(validated, payload));
    }
  }

  @Benchmark
  public void republishTree(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(throughOurTree(payload));
    }
  }

  @Benchmark
  public void msgpackBare(Packed packed, Blackhole sink) throws IOException {
    for (byte[] payload : packed.payloads) {
      sink.consume(throughPackedTree(payload));
    }
  }

  @Benchmark
  public void msgpackRecord(Packed packed, Blackhole sink) {
    for (byte[] payload : packed.payloads) {
      sink.consume(through(narrow, payload));
    }
  }

  @Benchmark
  public void encodeBareFastjson(Beans beans, Blackhole sink) {
    for (Object value : beans.values) {
      sink.consume(JSON.toJSONBytes(value));
    }
  }

  @Benchmark
  public void encodeRecord(Blackhole sink) {
    for (Object value : values) {
      sink.consume(whole.encode(value));
    }
  }

  @Benchmark
  public void decodeBareFastjson(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(boundByFastjson(payload));
    }
  }

  @Benchmark
  public void decodeRecord(Blackhole sink) {
    for (byte[] payload : json) {
      sink.consume(whole.decode(payload));
    }
  }
}
