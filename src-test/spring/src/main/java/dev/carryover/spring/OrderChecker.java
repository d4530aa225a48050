package dev.carryover.spring;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.kafka.annotation.KafkaListener;
import org.springframework.kafka.core.KafkaTemplate;

/** Reads orders, changes one field and publishes them again. */
@SpringBootApplication
public class OrderChecker {
  private final KafkaTemplate<String, Order> template;

  OrderChecker(KafkaTemplate<String, Order> template) {
    this.template = template;
  }

  @KafkaListener(topics = "orders")
  void check(ConsumerRecord<String, Order> record) {
    Order order = record.value();
    Order checked = order == null ? null : new Order(order.id(), "CHECKED", order.unknown());
    // Waiting keeps the offset from being committed before the broker has the result.
    template.send("checked-orders", record.key(), checked).join();
  }

  public static void main(String[] args) {
    SpringApplication.run(OrderChecker.class, args);
  }
}
