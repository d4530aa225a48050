package dev.carryover.registry.internal.kafka;

import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.journal.Catalog;
import dev.carryover.registry.internal.journal.Change;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Turns the topic's records into a catalog, as docs/wire-format.md specifies.
 *
 * <p>A record that can be neither accepted nor ignored is an <em>obstacle</em>. It and the
 * proposals behind it wait, while reading goes on: a later record may say to skip it.
 */
final class Replay {
  private static final Logger LOG = LoggerFactory.getLogger(Replay.class);

  /**
   * What stops the replay.
   *
   * @param isStray whether no client can have accepted it, so that skipping it loses nothing
   */
  record Obstacle(Proposal proposal, String problem, boolean isStray) {}

  private final TopicSettings settings;
  private final Catalog catalog = new Catalog();
  private final Deque<Proposal> waiting = new ArrayDeque<>();
  private final Set<String> skipped = new HashSet<>();
  private String problem = "";
  private long accepted;

  /** Our own proposal, until it is accepted. */
  private byte @Nullable [] pending;

  Replay(TopicSettings settings) {
    this.settings = settings;
  }

  Catalog catalog() {
    return catalog;
  }

  /** The record to append for a change that was checked against the catalog as it is now. */
  byte[] propose(Change change) {
    pending = Proposal.encode(accepted, change);
    return pending;
  }

  boolean acceptedOurProposal() {
    return pending == null;
  }

  void add(ConsumerRecord<byte[], byte[]> record) {
    var proposal = Proposal.of(record);
    Optional<String> skip = proposal.skips();
    if (proposal.hasBasis()) {
      waiting.add(proposal);
    } else if (skip.isPresent()) {
      skipped.add(skip.get());
    } else {
      LOG.warn("Ignoring offset {} of {}: not a registry record", record.offset(), settings);
    }
    if (waiting.size() == 1 || skip.isPresent()) {
      while (!waiting.isEmpty() && (apply(waiting.element()) || skip(waiting.element()))) {
        waiting.remove();
      }
    }
  }

  Optional<Obstacle> obstacle() {
    return Optional.ofNullable(waiting.peek())
        .map(first -> new Obstacle(first, problem, isStray(first)));
  }

  /** Accepts or ignores the proposal. False if it is an obstacle. */
  private boolean apply(Proposal proposal) {
    if (proposal.basis() > accepted) {
      problem =
          "has lost records: offset %d builds on %d changes, and only %d precede it"
              .formatted(proposal.record().offset(), proposal.basis(), accepted);
      return false;
    }
    if (proposal.basis() == accepted) {
      try {
        catalog.apply(proposal.change(), proposal.record().timestamp());
      } catch (Json.ShapeException e) {
        problem =
            "has an unreadable record at offset %d: %s"
                .formatted(proposal.record().offset(), e.getMessage());
        return false;
      }
      accepted++;
      if (Arrays.equals(proposal.record().value(), pending)) {
        pending = null;
      }
    }
    return true;
  }

  private boolean skip(Proposal obstacle) {
    if (isForLaterReleases(obstacle) || !skipped.contains(obstacle.digest())) {
      return false;
    }
    // Its writer may have used the id that it names.
    obstacle.id().ifPresent(id -> catalog.apply(new Change.Reserve(id), 0));
    return true;
  }

  private boolean isStray(Proposal obstacle) {
    boolean isBuiltOn =
        obstacle.basis() > accepted
            && waiting.stream().anyMatch(later -> later.basis() == obstacle.basis() + 1);
    return !isBuiltOn && !isForLaterReleases(obstacle);
  }

  private boolean isForLaterReleases(Proposal obstacle) {
    return obstacle.basis() == accepted && obstacle.hasLaterFormat();
  }
}
