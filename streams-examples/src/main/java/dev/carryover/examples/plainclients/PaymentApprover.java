package dev.carryover.examples.plainclients;

import dev.carryover.CarryoverDeserializer;
import dev.carryover.CarryoverSerializer;
import dev.carryover.examples.plainclients.generated.Payment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A consume, change, produce loop on a generated class, which the build enhances. */
public final class PaymentApprover {
  private final Map<String, Object> config;
  private volatile boolean stopped;

  /** The configuration names the cluster, the registry and a {@code group.id}. */
  public PaymentApprover(Map<String, ?> given) {
    config = new HashMap<>(given);
    config.put("key.deserializer", StringDeserializer.class);
    config.put("key.serializer", StringSerializer.class);
    config.put("value.deserializer", CarryoverDeserializer.class);
    config.put("value.serializer", CarryoverSerializer.class);
    config.put("carryover.value.type", Payment.class);
    config.put("auto.offset.reset", "earliest");
    config.put("enable.auto.commit", false);
  }

  /** Approves payments until {@link #stop}, at least once each. */
  public void run(String from, String to) throws ExecutionException, InterruptedException {
    try (var consumer = new KafkaConsumer<String, Payment>(config);
        var producer = new KafkaProducer<String, Payment>(config)) {
      consumer.subscribe(List.of(from));
      while (!stopped) {
        List<Future<?>> writes = new ArrayList<>();
        for (ConsumerRecord<String, Payment> in : consumer.poll(Duration.ofMillis(200))) {
          Payment payment = in.value();
          if (payment != null) { // Null is a tombstone.
            approve(payment);
          }
          writes.add(producer.send(new ProducerRecord<>(to, in.key(), payment)));
        }
        for (Future<?> write : writes) {
          write.get();
        }
        if (!writes.isEmpty()) {
          consumer.commitSync();
        }
      }
    }
  }

  public void stop() {
    stopped = true;
  }

  private static void approve(Payment payment) {
    payment.setStatus("APPROVED");
    String number = payment.getCard().getNumber().toString();
    payment.getCard().setNumber(number.replaceAll(".(?=.{4})", "*"));
  }
}
