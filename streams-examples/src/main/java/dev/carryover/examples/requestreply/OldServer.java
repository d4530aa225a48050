package dev.carryover.examples.requestreply;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;

/**
 * Quotes a price. The reply holds the request, so a newer caller gets back all that it sent, and
 * need remember nothing while it waits.
 */
public final class OldServer {
  public record Request(String id, int quantity, UnknownFields unknown) {}

  public record Reply(Request request, String server, int cents, UnknownFields unknown) {}

  private OldServer() {}

  public static Topology topology(String requests, String replies, Map<String, ?> config) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(
            requests, Consumed.with(Serdes.String(), CarryoverSerde.of(Request.class, config)))
        .filter((caller, request) -> request != null)
        .mapValues(r -> new Reply(r, "old", 450 * r.quantity(), UnknownFields.none()))
        .to(replies, Produced.with(Serdes.String(), CarryoverSerde.of(Reply.class, config)));
    return builder.build();
  }
}
