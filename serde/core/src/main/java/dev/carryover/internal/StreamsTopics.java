package dev.carryover.internal;

import dev.carryover.support.BoundedCache;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells Kafka Streams' own topics from the user's. A name is not enough, since anyone may call a
 * topic {@code price-changelog}, and Streams does not configure a serde that is passed to the DSL.
 * So the first call for such a name also looks at who is calling.
 */
final class StreamsTopics {
  enum Kind {
    ORDINARY,
    /** A user's topic whose name ends as one of Streams' would. */
    LOOKALIKE,
    /** A repartition topic or a foreign-key join's, whose records have headers of their own. */
    TRANSIT,
    /** The serde is handed the headers of whichever record is being processed. */
    STORE
  }

  private enum Caller {
    STORE,
    TOPOLOGY,
    PLAIN_CLIENT,
    UNKNOWN
  }

  private static final String JOIN =
      "(subscription-(registration|response)"
          + "|KTABLE-FK-JOIN-SUBSCRIPTION-(REGISTRATION|RESPONSE)-\\d{10})-topic";
  private static final Pattern TRANSIT = Pattern.compile(".*-(repartition|" + JOIN + ")");

  /** Names under which a foreign-key join serializes the parts of a record. */
  private static final Pattern JOIN_PART = Pattern.compile(".*-" + JOIN + "-(pk|fk|vh)");

  private final @Nullable String application;
  private final BoundedCache<String, Kind> kinds = new BoundedCache<>();

  StreamsTopics(@Nullable Object applicationId) {
    this.application = applicationId == null ? null : applicationId.toString().strip();
  }

  Kind kindOf(String topic) {
    Kind known = kinds.find(topic);
    return known != null ? known : kinds.put(topic, decide(topic));
  }

  private Kind decide(String topic) {
    boolean isChangelog = topic.endsWith("-changelog");
    boolean isTransit = TRANSIT.matcher(topic).matches();
    if (!isChangelog && !isTransit && !JOIN_PART.matcher(topic).matches()) {
      return Kind.ORDINARY;
    }
    boolean hasPrefix = application != null && topic.startsWith(application + "-");
    boolean isStreams =
        switch (caller()) {
          case STORE -> true;
          // No source or sink is a changelog.
          case TOPOLOGY -> !isChangelog && (application == null || hasPrefix);
          case PLAIN_CLIENT -> false;
          case UNKNOWN -> hasPrefix;
        };
    if (!isStreams) {
      return Kind.LOOKALIKE;
    }
    return isTransit ? Kind.TRANSIT : Kind.STORE;
  }

  /** The nearest caller counts, since a processor may use a producer and a store feeds sinks. */
  private static Caller caller() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(frame -> callerIn(frame.getClassName()))
                    .filter(Objects::nonNull)
                    .findFirst())
        .orElse(Caller.UNKNOWN);
  }

  private static @Nullable Caller callerIn(String className) {
    if (className.startsWith("org.apache.kafka.streams.state.")) {
      return Caller.STORE;
    }
    if (className.startsWith("org.apache.kafka.streams.processor.")) {
      return Caller.TOPOLOGY;
    }
    return className.startsWith("org.apache.kafka.clients.") ? Caller.PLAIN_CLIENT : null;
  }
}
