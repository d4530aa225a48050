package dev.carryover.cli.explain;

import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.console.Terminal.Style;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.records.ReaderSchema;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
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
      ParsedSchema own =
          reader != null && reader.schema.type().equals(writer.type()) ? reader.parsed : null;
      FormatTool.of(writer).list(listing, writer.parsed(), own);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      // The rows end where the library gave up, and the rest shows as not decoded.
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
