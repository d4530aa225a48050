package dev.carryover.registry.internal.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.carryover.registry.RegistryException;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.journal.Catalog;
import dev.carryover.registry.internal.journal.Journal;
import dev.carryover.registry.internal.journal.SchemaIndex;
import dev.carryover.registry.internal.kafka.Replay.Obstacle;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RecordTooLargeException;

/**
 * A journal in one Kafka partition, with no leader among its writers.
 *
 * <p>A writer reads to the end, decides, and appends a proposal that names its basis: the number of
 * changes accepted so far. Replay accepts the first proposal on each basis and ignores the rest, so
 * the partition's order is a compare-and-set. Replay never judges a schema: if it did, two library
 * versions could disagree about an id. A writer that dies leaves a whole proposal or none.
 *
 * <p>There is no reader thread. A call that needs current state takes the lock and catches up.
 * Until its first change the journal has no topic, and is empty.
 */
final class KafkaJournal implements Journal {
  private static final int MAX_BACKOFF_MILLIS = 20;

  private interface Work<T> {
    T run(Deadline deadline) throws InterruptedException, TimeoutException;
  }

  private final TopicSettings settings;
  private final TopicLog log;
  private final Replay replay;
  private final ReentrantLock lock = new ReentrantLock(true);
  private boolean closed;

  KafkaJournal(TopicSettings settings) {
    this.settings = settings;
    this.log = new TopicLog(settings);
    this.replay = new Replay(settings);
  }

  @Override
  public SchemaIndex known() {
    log.requireSameTopic();
    return replay.catalog().schemas();
  }

  @Override
  public SchemaIndex current() {
    return call(
        deadline -> {
          if (!catchUp(deadline)) {
            throw settings.missing();
          }
          return known();
        });
  }

  @Override
  public <T> T write(Function<Catalog, Decision<T>> decide) {
    return call(deadline -> decideUntilAccepted(decide, deadline));
  }

  @Override
  public Optional<String> kafkaCluster() {
    return call(deadline -> Optional.ofNullable(TopicSetup.clusterId(settings, deadline)));
  }

  /** What stops the replay, if anything does. */
  Optional<Obstacle> obstacle() {
    return call(
        deadline -> {
          if (!log.readToEnd(deadline, replay::add)) {
            throw settings.missing();
          }
          return replay.obstacle();
        });
  }

  void skip(Obstacle obstacle) {
    call(
        deadline -> {
          log.append(obstacle.proposal().encodeSkip(), deadline);
          return obstacle;
        });
  }

  private <T> T call(Work<T> work) {
    Deadline deadline = Deadline.after(settings.timeout());
    try {
      if (!lock.tryLock(deadline.remaining().toNanos(), NANOSECONDS)) {
        throw new TimeoutException();
      }
      try {
        if (closed) {
          throw settings.failure("is closed", null);
        }
        return work.run(deadline);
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

  private <T> T decideUntilAccepted(Function<Catalog, Decision<T>> decide, Deadline deadline)
      throws InterruptedException, TimeoutException {
    while (true) {
      boolean exists = catchUp(deadline);
      Decision<T> decision = decide.apply(replay.catalog());
      if (decision.change() == null) {
        return decision.answer();
      }
      if (exists) {
        log.append(replay.propose(decision.change()), deadline);
        catchUp(deadline);
        if (replay.acceptedOurProposal()) {
          return decision.answer();
        }
      } else {
        TopicSetup.create(settings, deadline);
      }
      deadline.pause(ThreadLocalRandom.current().nextInt(MAX_BACKOFF_MILLIS));
    }
  }

  /** False if the topic does not exist yet. */
  private boolean catchUp(Deadline deadline) throws InterruptedException, TimeoutException {
    boolean exists = log.readToEnd(deadline, replay::add);
    Obstacle obstacle = replay.obstacle().orElse(null);
    if (obstacle != null) {
      String advice = obstacle.isStray() ? ". 'carryover registry repair' can skip it" : "";
      throw settings.failure(obstacle.problem() + advice, null);
    }
    return exists;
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
