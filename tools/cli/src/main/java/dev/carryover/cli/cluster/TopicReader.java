package dev.carryover.cli.cluster;

import static dev.carryover.cli.cluster.Clients.FIRST_ANSWER;
import static dev.carryover.cli.cluster.Clients.STALL;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntToLongFunction;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a topic's committed records as bytes, and leaves no trace: no group, no committed offsets,
 * no new topic. Only one thread may use it, and Ctrl-C need not close it.
 */
public final class TopicReader implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final Duration COMMIT_WAIT = Duration.ofSeconds(2);

  private final Map<String, ?> users;
  private final PollBudget budget = new PollBudget();
  private final Consumer<byte[], byte[]> consumer;
  private final String topic;

  /** Where each partition that has more to give ends. */
  private final Map<TopicPartition, Long> ends = new HashMap<>();

  private Iterator<ConsumerRecord<byte[], byte[]>> fetched = Collections.emptyIterator();
  private @Nullable Runnable whenIdle;
  private long[] endOfRange = {};
  private long[] endByPartition = {};
  private long firstOffset;
  private long allowed;
  private long total;
  private @Nullable String heldBack;
  private volatile boolean stopped;

  private TopicReader(Map<String, ?> users, String topic) {
    this.users = users;
    this.consumer = consumer("read_committed");
    this.topic = topic;
  }

  private Consumer<byte[], byte[]> consumer(String isolation) {
    Map<String, Object> config = Clients.config(users, Map.of("receive.buffer.bytes", -1));
    // An application's own limits suit its own heap. A fetch is held for each broker.
    config.put("fetch.max.bytes", 4 << 20);
    config.put("max.poll.records", 1_000);
    config.put("isolation.level", isolation);
    config.put("enable.auto.commit", false);
    config.put("allow.auto.create.topics", false);
    // Records that retention deletes under us must not be skipped in silence.
    config.put("auto.offset.reset", "none");
    return new KafkaConsumer<>(config, budget, budget);
  }

  /** Reads the range, up to where the topic ends now. */
  public static TopicReader open(Map<String, ?> config, String topic, RangeOptions range) {
    return start(config, topic, range, null);
  }

  /** Reads the range and waits for more, running {@code whenIdle} before each wait. */
  public static TopicReader follow(
      Map<String, ?> config, String topic, RangeOptions range, Runnable whenIdle) {
    return start(config, topic, range, whenIdle);
  }

  /** The record at exactly this place. */
  public static ConsumerRecord<byte[], byte[]> one(
      Map<String, ?> config, String topic, int partition, long offset) {
    RangeOptions range = new RangeOptions();
    range.partitions = List.of(partition);
    range.offset = offset;
    range.endOffset = offset + 1;
    try (TopicReader reader = open(config, topic, range)) {
      ConsumerRecord<byte[], byte[]> record = reader.next();
      if (record != null) {
        return record;
      }
      TopicPartition place = new TopicPartition(topic, partition);
      Long first = reader.consumer.beginningOffsets(List.of(place), STALL).get(place);
      Long end = reader.consumer.endOffsets(List.of(place), STALL).get(place);
      throw new IllegalArgumentException(
          reader.heldBack != null
              ? reader.heldBack
              : ("Partition %d of topic \"%s\" has no committed record at offset %d."
                      + " It starts at %d and ends before %d.")
                  .formatted(partition, topic, offset, first, end));
    }
  }

  private static TopicReader start(
      Map<String, ?> config, String topic, RangeOptions range, @Nullable Runnable whenIdle) {
    if (range.limit < 0 || range.endOffset < 0) {
      throw new IllegalArgumentException("A limit or an end offset cannot be negative.");
    }
    TopicReader reader = new TopicReader(config, topic);
    reader.whenIdle = whenIdle;
    try {
      reader.seek(range);
      return reader;
    } catch (RuntimeException e) {
      reader.close();
      throw e instanceof TimeoutException ? Clients.unreachable(config) : e;
    }
  }

  private void seek(RangeOptions range) {
    List<PartitionInfo> existing = consumer.partitionsFor(topic, FIRST_ANSWER);
    if (existing.isEmpty()) {
      throw new IllegalArgumentException("There is no topic \"%s\".".formatted(topic));
    }
    for (int partition : range.partitions) {
      if (partition < 0 || partition >= existing.size()) {
        throw new IllegalArgumentException(
            "Topic \"%s\" has no partition %d. Its last is %d."
                .formatted(topic, partition, existing.size() - 1));
      }
    }
    List<TopicPartition> chosen =
        existing.stream()
            .map(PartitionInfo::partition)
            .filter(partition -> range.partitions.isEmpty() || range.partitions.contains(partition))
            .map(partition -> new TopicPartition(topic, partition))
            .toList();
    consumer.assign(chosen);
    Map<TopicPartition, Long> firsts = consumer.beginningOffsets(chosen, FIRST_ANSWER);
    Map<TopicPartition, Long> lasts =
        whenIdle == null ? settledEnds(chosen, range) : consumer.endOffsets(chosen, FIRST_ANSWER);
    endByPartition = new long[existing.size()];
    for (TopicPartition partition : chosen) {
      long last = requireNonNull(lasts.get(partition));
      long wanted = range.offset < 0 ? last + range.offset : Math.min(range.offset, last);
      long from = Math.max(wanted, requireNonNull(firsts.get(partition)));
      long end = whenIdle == null ? Math.min(last, range.endOffset) : range.endOffset;
      consumer.seek(partition, from);
      ends.put(partition, end);
      endByPartition[partition.partition()] = end;
      total += Math.max(0, Math.min(last, end) - from);
    }
    endOfRange = endByPartition.clone();
    firstOffset = range.offset;
    allowed = range.limit;
    total = Math.min(total, allowed);
  }

  /** Reads each partition between two offsets, as far as it has them and the range goes. */
  public void rewind(IntToLongFunction offsetOfPartition, IntToLongFunction endOfPartition) {
    fetched = Collections.emptyIterator();
    total = 0;
    consumer.resume(consumer.assignment());
    consumer
        .beginningOffsets(consumer.assignment(), STALL)
        .forEach(
            (partition, first) -> {
              int number = partition.partition();
              long end = Math.min(endOfRange[number], endOfPartition.applyAsLong(number));
              endByPartition[number] = end;
              long from = Math.max(first, offsetOfPartition.applyAsLong(number));
              consumer.seek(partition, from);
              ends.put(partition, end);
              total += Math.max(0, end - from);
            });
  }

  /** An open transaction hides all that follows its start. Most commit soon, so this waits. */
  private Map<TopicPartition, Long> settledEnds(List<TopicPartition> chosen, RangeOptions range) {
    Map<TopicPartition, Long> written;
    try (var uncommitted = consumer("read_uncommitted")) {
      written = uncommitted.endOffsets(chosen, FIRST_ANSWER);
    }
    long started = System.nanoTime();
    while (true) {
      Map<TopicPartition, Long> stable = consumer.endOffsets(chosen, FIRST_ANSWER);
      heldBack = null;
      stable.forEach(
          (partition, end) -> {
            if (end < Math.min(requireNonNull(written.get(partition)), range.endOffset)) {
              heldBack =
                  "An open transaction hides partition %d of topic \"%s\" from offset %d on"
                      .formatted(partition.partition(), topic, end);
            }
          });
      if (heldBack == null || System.nanoTime() - started > COMMIT_WAIT.toNanos()) {
        return stable;
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Says where an open transaction cuts the range short, or is null if none does. */
  public @Nullable String heldBack() {
    return heldBack;
  }

  /** How many records to expect. Compaction and transactions leave fewer. */
  public long total() {
    return total;
  }

  /** How many partitions the topic has. */
  public int partitions() {
    return endByPartition.length;
  }

  /** The next record, in order within each partition, or null at the end. */
  public @Nullable ConsumerRecord<byte[], byte[]> next() {
    ConsumerRecord<byte[], byte[]> record = nextFetched();
    while (record == null && allowed > 0 && !stopped && fetch()) {
      record = nextFetched();
    }
    return record;
  }

  private @Nullable ConsumerRecord<byte[], byte[]> nextFetched() {
    while (allowed > 0 && !stopped && fetched.hasNext()) {
      ConsumerRecord<byte[], byte[]> record = fetched.next();
      if (record.offset() >= firstOffset && record.offset() < endByPartition[record.partition()]) {
        allowed--;
        return record;
      }
    }
    return null;
  }

  /** The next record and some that were fetched with it, or none at the end. */
  public List<ConsumerRecord<byte[], byte[]>> nextBatch() {
    List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
    for (var record = next(); record != null; record = nextFetched()) {
      batch.add(record);
    }
    return batch;
  }

  /** Makes {@link #next} return null soon. Any thread may call it. */
  public void stop() {
    stopped = true;
  }

  private boolean fetch() {
    long positions = -1;
    long lastMoved = 0;
    while (!fetched.hasNext()) {
      // Positions tell the end, since the last offsets may be markers or aborted records.
      List<TopicPartition> finished =
          ends.entrySet().stream()
              .filter(end -> consumer.position(end.getKey()) >= end.getValue())
              .map(Map.Entry::getKey)
              .toList();
      consumer.pause(finished);
      finished.forEach(ends::remove);
      if (ends.isEmpty() || stopped) {
        return false;
      }
      long now = ends.keySet().stream().mapToLong(consumer::position).sum();
      if (whenIdle != null) {
        whenIdle.run();
      } else if (now != positions) {
        positions = now;
        lastMoved = System.nanoTime();
      } else if (System.nanoTime() - lastMoved > STALL.toNanos()) {
        throw new IllegalStateException(
            "The cluster sent nothing for %d s, and topic \"%s\" is not read to its end."
                .formatted(STALL.toSeconds(), topic));
      }
      try {
        budget.renew();
        fetched = consumer.poll(POLL).iterator();
      } catch (OffsetOutOfRangeException e) {
        throw new IllegalStateException(
            "Records were deleted before they could be read, at " + e.offsetOutOfRangePartitions());
      }
    }
    return true;
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ZERO));
  }
}
