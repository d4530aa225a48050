package dev.carryover.cli.explain;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.records.JsonMapping;
import dev.carryover.cli.records.ReaderSchema;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.json.schema.JsonPlace;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.thrift.ThriftType;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * The listing of one key or value. Each format's own library finds the rows, and our deserializer
 * says whether and where reading fails.
 */
final class Explanation {
  private final Listing listing;
  private @Nullable String problem;
  private int stop;

  private Explanation(byte[] bytes) {
    this.listing = new Listing(bytes);
  }

  /** For bytes that name no schema. */
  static Explanation unframed(
      @Nullable String topic, byte[] payload, Headers headers, boolean isKey) {
    var explanation = new Explanation(payload);
    // The deserializer fails before it would ask a registry.
    Map<String, String> config = Map.of(SchemaRegistry.URL_CONFIG, "mock://explain");
    try (var serde = CarryoverSerde.dropping(Object.class, config)) {
      serde.configure(config, isKey);
      var unused = serde.deserializer().deserialize(topic, headers, payload);
    } catch (BadRecordException e) {
      explanation.problem = e.getMessage();
    }
    return explanation;
  }

  /**
   * For bytes that begin by naming a schema.
   *
   * @param writer null if the registry lacks it
   */
  static Explanation framed(
      byte[] bytes, Framing framing, @Nullable LoadedSchema writer, @Nullable ReaderSchema reader) {
    var explanation = new Explanation(bytes);
    explanation.listing.frame(1, "magic byte");
    explanation.listing.frame(framing.size(), framing.toString());
    if (writer == null) {
      explanation.stop = framing.size();
      explanation.problem =
          "The registry has no %s; the writer may use another registry".formatted(framing);
    } else {
      explanation.explain(framing.size(), writer, reader);
    }
    return explanation;
  }

  private void explain(int start, LoadedSchema writer, @Nullable ReaderSchema reader) {
    byte[] bytes = listing.bytes;
    String who = "Its own schema";
    try {
      var unused = WriterSchemas.decoder(writer.parsed(), null, Mode.DROP).read(bytes, start);
      if (reader != null) {
        who = "The reader " + reader.schema.name();
        unused = reader.carrying(writer).read(bytes, start);
      }
    } catch (Fault fault) {
      problem = who + " cannot read it" + fault.describe();
      stop = fault.position() < 0 ? bytes.length : fault.position();
    }
    try {
      walk(writer, reader != null && reader.schema.type().equals(writer.type()) ? reader : null);
    } catch (IOException | TException | RuntimeException | StackOverflowError e) {
      // The rows end where the library gave up, and the rest shows as not decoded.
    }
  }

  private void walk(LoadedSchema writer, @Nullable ReaderSchema reader)
      throws IOException, TException {
    switch (writer.type()) {
      case "AVRO" ->
          AvroWalk.list(listing, writer.avro(), reader == null ? null : reader.schema.avro());
      case "PROTOBUF" ->
          ProtobufWalk.list(
              listing,
              ProtobufSchemas.descriptor(writer.parsed()),
              reader == null ? null : ProtobufSchemas.descriptor(reader.parsed));
      case "THRIFT" ->
          ThriftWalk.list(
              listing,
              ThriftType.structs(writer.parsed()),
              reader == null ? List.of() : ThriftType.structs(reader.parsed));
      default ->
          JsonWalk.list(
              listing,
              JsonMapping.format(writer.type(), listing.bytes[listing.position()])
                  .equals("msgpack"),
              reader == null ? null : known(writer, reader));
    }
  }

  private JsonWalk.@Nullable Known known(LoadedSchema writer, ReaderSchema reader) {
    try {
      Decoder dropping = WriterSchemas.decoder(writer.parsed(), reader.parsed, Mode.DROP);
      JsonNode kept = (JsonNode) dropping.read(listing.bytes, listing.position());
      return kept == null ? null : new JsonWalk.Known(kept, JsonPlace.of(reader.parsed));
    } catch (Fault broken) {
      return null;
    }
  }

  boolean isReadable() {
    return problem == null;
  }

  void print(Terminal out, boolean whole) {
    listing.print(out, problem == null ? null : stop, whole);
    if (problem != null) {
      out.println("");
      out.println(out.paint(Style.RED, problem));
    }
  }
}
