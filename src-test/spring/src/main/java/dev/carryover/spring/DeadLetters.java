package dev.carryover.spring;

import dev.carryover.BadRecordException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.kafka.core.KafkaOperations;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.DeadLetterPublishingRecoverer;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.util.backoff.FixedBackOff;

/** Sends bad records to a dead-letter topic, and retries every other failure until it passes. */
@Configuration
class DeadLetters {
  @Bean
  DefaultErrorHandler errorHandler(KafkaTemplate<?, ?> template) {
    // A record that could not be read arrives as its bytes, which must go out as they are.
    Map<Class<?>, KafkaOperations<?, ?>> templates = new LinkedHashMap<>();
    templates.put(
        byte[].class,
        new KafkaTemplate<>(
            template.getProducerFactory(), Map.of("value.serializer", ByteArraySerializer.class)));
    templates.put(Object.class, template);

    var handler =
        new DefaultErrorHandler(
            new DeadLetterPublishingRecoverer(templates),
            new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
    // Spring's own list gives up on any failure to deserialize, a registry outage included.
    handler.setClassifications(Map.of(BadRecordException.class, false), true);
    return handler;
  }
}
