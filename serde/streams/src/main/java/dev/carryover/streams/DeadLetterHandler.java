package dev.carryover.streams;

import static org.apache.kafka.streams.StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG;

import dev.carryover.BadRecordException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.streams.errors.DefaultProductionExceptionHandler;
import org.apache.kafka.streams.errors.DeserializationExceptionHandler;
import org.apache.kafka.streams.errors.ErrorHandlerContext;
import org.apache.kafka.streams.errors.ProductionExceptionHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the input record to the dead-letter topic and goes on when reading or writing throws {@link
 * BadRecordException}. Any other failure, above all the registry's, stops processing, and so does a
 * bad record for which no dead letter can be sent, or one that {@linkplain
 * BadRecordException#isRegistryInDoubt casts doubt on the registry}.
 *
 * <pre>
 * deserialization.exception.handler=dev.carryover.streams.DeadLetterHandler
 * production.exception.handler=dev.carryover.streams.DeadLetterHandler
 * errors.dead.letter.queue.topic.name=dead-letters
 * </pre>
 */
public final class DeadLetterHandler
    implements DeserializationExceptionHandler, ProductionExceptionHandler {
  private static final Logger LOG = LoggerFactory.getLogger(DeadLetterHandler.class);

  /** The public way to Kafka's own dead letters, with their {@code __streams.errors} headers. */
  private final ProductionExceptionHandler kafka = new DefaultProductionExceptionHandler();

  private boolean hasTopic;

  @Override
  public void configure(Map<String, ?> config) {
    Object topic = config.get(ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG);
    hasTopic = topic != null && !topic.toString().isBlank();
    kafka.configure(config);
  }

  /** A record could not be read. */
  @Override
  public DeserializationExceptionHandler.Response handleError(
      ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception failure) {
    return maySetAside(context, failure)
        ? DeserializationExceptionHandler.Response.resume(deadLetters(context, failure))
        : DeserializationExceptionHandler.Response.fail();
  }

  /** A result could not be written. */
  @Override
  @SuppressWarnings("rawtypes") // Kafka's signature.
  public ProductionExceptionHandler.Response handleSerializationError(
      ErrorHandlerContext context,
      ProducerRecord record,
      Exception failure,
      SerializationExceptionOrigin origin) {
    return maySetAside(context, failure)
        ? ProductionExceptionHandler.Response.resume(deadLetters(context, failure))
        : ProductionExceptionHandler.Response.fail();
  }

  /** The broker did not take a record, which may itself be a dead letter. */
  @Override
  public ProductionExceptionHandler.Response handleError(
      ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception failure) {
    return failure instanceof RetriableException
        ? ProductionExceptionHandler.Response.retry()
        : ProductionExceptionHandler.Response.fail();
  }

  private boolean maySetAside(ErrorHandlerContext context, Exception failure) {
    if (!(failure instanceof BadRecordException bad)) {
      return false;
    }
    String obstacle;
    if (bad.isRegistryInDoubt()) {
      obstacle = "no record of the topic has been read, so the registry may be the wrong one";
    } else if (!hasTopic) {
      obstacle = ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG + " is not set";
    } else if (context.taskId().subtopology() < 0) {
      obstacle = "the thread of global stores has no producer";
    } else if (context.sourceRawKey() == null && context.sourceRawValue() == null) {
      obstacle = "Streams does not have the bytes of an input record";
    } else {
      return true;
    }
    LOG.error(
        "Stopping at a bad record (topic {}, partition {}, offset {}), without a dead letter: {}",
        context.topic(),
        context.partition(),
        context.offset(),
        obstacle);
    return false;
  }

  /** Kafka makes them from the context alone, whichever side failed. */
  private List<ProducerRecord<byte[], byte[]>> deadLetters(
      ErrorHandlerContext context, Exception failure) {
    return kafka
        .handleSerializationError(context, null, failure, SerializationExceptionOrigin.VALUE)
        .deadLetterQueueRecords();
  }
}
