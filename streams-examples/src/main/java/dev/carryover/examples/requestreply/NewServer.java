package dev.carryover.examples.requestreply;

import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import java.util.Map;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.Produced;
import org.jspecify.annotations.Nullable;

/** The next release of {@link OldServer}: it reads a country, and quotes a delivery time too. */
public final class NewServer {
  public record Request(String id, int quantity, @Nullable String country, UnknownFields unknown) {}

  public record Reply(
      Request request, String server, int cents, @Nullable Integer days, UnknownFields unknown) {}

  private NewServer() {}

  public static Topology topology(String requests, String replies, Map<String, ?> config) {
    StreamsBuilder builder = new StreamsBuilder();
    builder.stream(
            requests, Consumed.with(Serdes.String(), CarryoverSerde.of(Request.class, config)))
        .filter((caller, request) -> request != null)
        .mapValues(NewServer::quote)
        .to(replies, Produced.with(Serdes.String(), CarryoverSerde.of(Reply.class, config)));
    return builder.build();
  }

  private static Reply quote(Request request) {
    int days = request.country() == null ? 2 : 7;
    return new Reply(request, "new", 450 * request.quantity(), days, UnknownFields.none());
  }
}
