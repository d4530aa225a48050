package dev.carryover.integration;

import dev.carryover.broker.LocalBroker;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.testcontainers.kafka.KafkaContainer;

/**
 * Supplies {@link Broker} parameters. One broker serves the whole run: in this JVM, or in a
 * container with {@code -Dbroker=container}.
 */
public final class BrokerExtension implements ParameterResolver {
  private static final String IMAGE = "apache/kafka:4.4.0";

  /** JUnit closes this when the run ends. */
  private record Running(Broker broker, Runnable stop) implements AutoCloseable {
    @Override
    public void close() {
      stop.run();
    }
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Broker.class;
  }

  @Override
  public Broker resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .computeIfAbsent(Running.class, unused -> start(), Running.class)
        .broker();
  }

  private static Running start() {
    String kind = System.getProperty("broker", "local");
    return switch (kind) {
      case "local" -> {
        LocalBroker local = LocalBroker.start();
        yield new Running(new Broker(local.bootstrapServers()), local::close);
      }
      case "container" -> {
        var container = new KafkaContainer(IMAGE);
        container.start();
        yield new Running(new Broker(container.getBootstrapServers()), container::stop);
      }
      default ->
          throw new ExtensionConfigurationException(
              "-Dbroker must be local or container, not \"%s\"".formatted(kind));
    };
  }
}
