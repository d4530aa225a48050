package dev.carryover.internal;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Decoder;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.metrics.KafkaMetricsContext;
import org.apache.kafka.common.metrics.Measurable;
import org.apache.kafka.common.metrics.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * One serializer's or deserializer's share in the JVM's metrics. They are kept for the JVM because
 * Streams makes serdes for each task, offers them no metrics of its own and never closes them.
 */
public final class Meters implements AutoCloseable {
  private static final String GROUP = "serde-metrics";

  /** Past this many, schemas and fields are counted together as "other". */
  private static final int MAX_COUNTERS = 2000;

  private static final long JMX_DELAY_MILLIS = 1000;

  // All guarded by the class's lock. The last user to close takes the metrics out of JMX.
  private static final Map<MetricName, Counter> COUNTERS = new HashMap<>();
  private static final Map<MetricName, Measurable> MEASURES = new HashMap<>();
  private static @Nullable Metrics published;
  private static @Nullable Thread publisher;
  private static int users;

  private final String client;
  private boolean using;

  Meters(Settings settings) {
    Map<String, Object> given = settings.given();
    this.client =
        String.valueOf(
            given.getOrDefault("application.id", given.getOrDefault("client.id", "default")));
  }

  public static synchronized Map<MetricName, Metric> all() {
    publish();
    Map<MetricName, Metric> all = new HashMap<>(published == null ? Map.of() : published.metrics());
    all.keySet().removeIf(name -> !name.group().equals(GROUP));
    return all;
  }

  /** Counts records, and with them the unknown fields that the decoder carries and drops. */
  Counter recordsRead(Object schema, String reader, boolean carries, Decoder decoder) {
    int unknown = decoder.unknownFields();
    int dropped = carries ? decoder.droppedFields() : unknown;
    synchronized (Meters.class) {
      Map<String, String> tags =
          tags("schema", schema, "reader", reader, "mode", carries ? "carry" : "drop");
      Counter records = counter("records-read-total", "Records read", tags);
      if (carries) {
        measureFields("fields-carried-total", tags, records, unknown - dropped);
      }
      if (!carries || dropped > 0) {
        measureFields("fields-dropped-total", tags, records, dropped);
      }
      return records;
    }
  }

  private void measureFields(String name, Map<String, String> tags, Counter records, int each) {
    if (COUNTERS.size() < MAX_COUNTERS) {
      measure(
          new MetricName(name, GROUP, "Fields of writers' schemas that the reader lacks", tags),
          (config, now) -> (double) records.sum() * each);
    }
  }

  Counter recordsWritten(int schemaId) {
    return counter("records-written-total", "Records written", tags("schema", schemaId));
  }

  Counter fieldsUnplaced(String field) {
    return counter(
        "fields-dropped-total",
        "Values for which the output schema had no place",
        tags("field", field));
  }

  Counter registryCalls() {
    return counter("registry-calls-total", "Calls to the registry's client", tags());
  }

  Counter registryErrors() {
    return counter("registry-errors-total", "Calls that failed or were refused", tags());
  }

  private Map<String, String> tags(Object... namesAndValues) {
    Map<String, String> tags = new LinkedHashMap<>(Map.of("client", client));
    for (int i = 0; i < namesAndValues.length; i += 2) {
      tags.put(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
    }
    return tags;
  }

  private Counter counter(String name, String description, Map<String, String> tags) {
    synchronized (Meters.class) {
      MetricName full = new MetricName(name, GROUP, description, tags);
      if (COUNTERS.size() >= MAX_COUNTERS && !COUNTERS.containsKey(full)) {
        full = new MetricName(name, GROUP, description, Map.of("client", "other"));
      }
      Counter counter = COUNTERS.computeIfAbsent(full, unused -> new Counter());
      measure(full, (config, now) -> counter.sum());
      return counter;
    }
  }

  private void measure(MetricName name, Measurable value) {
    if (!using) {
      using = true;
      if (users++ == 0) {
        publisher = publishSoon();
      }
    }
    if (MEASURES.putIfAbsent(name, value) == null && published != null) {
      published.addMetricIfAbsent(name, null, value);
    }
  }

  /** JMX takes long to start, so it waits until the first record has had the processors. */
  private static Thread publishSoon() {
    Runnable task =
        () -> {
          try {
            Thread.sleep(JMX_DELAY_MILLIS);
          } catch (InterruptedException closed) {
            return;
          }
          ManagementFactory.getPlatformMBeanServer(); // The slow part, so it is outside the lock.
          publish();
        };
    Thread thread = new Thread(task, "carryover-jmx");
    // The thread outlives its start, and must not hold on to the application that started it.
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  private static synchronized void publish() {
    if (published == null && users > 0) {
      JmxReporter jmx = new JmxReporter();
      jmx.contextChange(new KafkaMetricsContext("carryover"));
      Metrics metrics = new Metrics();
      MEASURES.forEach(metrics::addMetric);
      metrics.addReporter(jmx);
      published = metrics;
    }
  }

  @Override
  public void close() {
    synchronized (Meters.class) {
      if (using && --users == 0) {
        if (published != null) {
          published.close();
          published = null;
        }
        requireNonNull(publisher).interrupt();
        publisher = null;
        MEASURES.clear();
        COUNTERS.clear();
      }
      using = false;
    }
  }
}
