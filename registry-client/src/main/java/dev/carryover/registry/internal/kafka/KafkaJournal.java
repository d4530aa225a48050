package dev.carryover.registry.internal.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.journal.Catalog;
import dev.carryover.registry.internal.journal.Change;
import dev.carryover.registry.internal.journal.Journal;
import dev.carryover.registry.internal.journal.SchemaIndex;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A journal in one Kafka partition, with no leader among its writers.
 *
 * <p>A writer reads to the end, decides, and appends a proposal that names its basis: the number of
 * changes accepted so far. Replay accepts the first proposal on each basis and ignores the rest, so
 * the partition's order is a compare-and-set. Replay never judges a schema: if it did, two library
 * versions could disagree about an id. A writer that dies leaves a whole proposal or none.
 *
 * <p>There is no reader thread. A call that needs current state takes the lock and catches up.
 */
final class KafkaJournal implements Journal {
  private static final Logger LOG = LoggerFactory.getLogger(KafkaJournal.class);
  private static final int MAX_BACKOFF_MILLIS = 20;

  private final TopicSettings settings;
  private final TopicLog log;
  private final Catalog catalog = new Catalog();
  private final ReentrantLock lock = new ReentrantLock(true);
  private long accepted;
  private boolean closed;

  /** Our proposal, until replay accepts it. */
  private byte @Nullable [] pending;

  KafkaJournal(TopicSettings settings) {
    this.settings = settings;
    this.log = new TopicLog(settings);
  }

  @Override
  public SchemaIndex known() {
    return catalog.schemas();
  }

  @Override
  public SchemaIndex current() {
    return call(false, current -> new Decision<>(current.schemas(), null));
  }

  @Override
  public <T> T write(Function<Catalog, Decision<T>> decide) {
    return call(true, decide);
  }

  private <T> T call(boolean mayCreate, Function<Catalog, Decision<T>> decide) {
    Deadline deadline = Deadline.after(settings.timeout());
    try {
      if (!lock.tryLock(deadline.remaining().toNanos(), NANOSECONDS)) {
        throw new TimeoutException();
      }
      try {
        return decideUntilAccepted(mayCreate, decide, deadline);
      } finally {
        lock.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw settings.failure("had not answered when the thread was interrupted", e);
    } catch (TimeoutException | org.apache.kafka.common.errors.TimeoutException e) {
      throw settings.failure("did not answer in %d ms".formatted(settings.timeout().toMillis()), e);
    } catch (RecordTooLargeException e) {
      throw new SchemaRefusedException(
          SchemaRefusedException.Reason.TOO_LARGE,
          "The schema is too large for a record of " + settings);
    } catch (RegistryException e) {
      throw e;
    } catch (KafkaException e) {
      throw settings.failure("cannot be used: " + e.getMessage(), e);
    }
  }

  private <T> T decideUntilAccepted(
      boolean mayCreate, Function<Catalog, Decision<T>> decide, Deadline deadline)
      throws InterruptedException, TimeoutException {
    if (closed) {
      throw settings.failure("is closed", null);
    }
    while (true) {
      exchange(null, mayCreate, deadline);
      Decision<T> decision = decide.apply(catalog);
      if (decision.change() == null) {
        return decision.answer();
      }
      exchange(decision.change(), mayCreate, deadline);
      if (pending == null) {
        return decision.answer();
      }
      deadline.pause(ThreadLocalRandom.current().nextInt(MAX_BACKOFF_MILLIS));
    }
  }

  /** Proposes the change, if there is one, and catches up. */
  private void exchange(@Nullable Change change, boolean mayCreate, Deadline deadline)
      throws InterruptedException, TimeoutException {
    pending = change == null ? null : Proposal.encode(accepted, change);
    try {
      if (pending != null) {
        log.append(pending, deadline);
      }
      log.readToEnd(mayCreate, deadline, this::replay);
    } catch (RuntimeException | InterruptedException | TimeoutException e) {
      log.disconnect(); // The consumer may be past records that were never replayed.
      throw e;
    }
  }

  private void replay(ConsumerRecord<byte[], byte[]> record) {
    Proposal proposal = Proposal.decode(record.value()).orElse(null);
    if (proposal == null) {
      LOG.warn("Ignoring offset {} of {}: not a registry record", record.offset(), settings);
    } else if (proposal.basis() > accepted) {
      throw settings.failure(
          "has lost records: offset %d builds on %d changes, and only %d precede it"
              .formatted(record.offset(), proposal.basis(), accepted),
          null);
    } else if (proposal.basis() == accepted) {
      try {
        catalog.apply(proposal.change());
      } catch (Json.ShapeException e) {
        throw settings.failure(
            "has an unreadable record at offset %d: %s".formatted(record.offset(), e.getMessage()),
            e);
      }
      accepted++;
      if (Arrays.equals(record.value(), pending)) {
        pending = null;
      }
    }
  }

  @Override
  public void close() {
    lock.lock();
    try {
      closed = true;
      log.disconnect();
    } finally {
      lock.unlock();
    }
  }
}
