package dev.carryover.registry.internal.kafka;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.common.KafkaException;

/** The time left to one registry call, however many steps it takes. */
record Deadline(long endNanos) {
  static Deadline after(Duration timeout) {
    return new Deadline(System.nanoTime() + timeout.toNanos());
  }

  Duration remaining() throws TimeoutException {
    long nanos = endNanos - System.nanoTime();
    if (nanos <= 0) {
      throw new TimeoutException();
    }
    return Duration.ofNanos(nanos);
  }

  <T> T await(Future<T> future) throws InterruptedException, TimeoutException {
    try {
      return future.get(remaining().toNanos(), NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }

  void pause(long millis) throws InterruptedException, TimeoutException {
    Thread.sleep(Math.min(millis, remaining().toMillis()));
  }
}
