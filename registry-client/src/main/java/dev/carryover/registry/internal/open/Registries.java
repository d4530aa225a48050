package dev.carryover.registry.internal.open;

import static dev.carryover.registry.SchemaRegistry.URL_CONFIG;

import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.internal.Settings;
import dev.carryover.registry.internal.http.HttpRegistry;
import dev.carryover.registry.internal.journal.JournalRegistry;
import dev.carryover.registry.internal.journal.MemoryJournal;
import dev.carryover.registry.internal.kafka.SharedJournal;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigException;

/** Chooses a registry by its URL. No error repeats the URL, which may hold a password. */
public final class Registries {
  private static final String MOCK = "mock://";
  private static final String KAFKA = "kafka:";
  private static final String FORMS =
      "http(s)://host:port (several, with commas), kafka:, kafka:topic or mock://scope";
  private static final String NORMALIZE = "normalize.schemas";
  private static final ConfigDef DEFINITION =
      new ConfigDef()
          .define(
              URL_CONFIG,
              ConfigDef.Type.LIST,
              "",
              Importance.HIGH,
              "Where the registry is: " + FORMS)
          .define(
              NORMALIZE,
              ConfigDef.Type.BOOLEAN,
              false,
              Importance.LOW,
              "Whether to disregard order that carries no meaning when registering and looking up");

  private Registries() {}

  public static SchemaRegistry open(Map<String, ?> config) {
    Settings settings = Settings.parse(DEFINITION, config);
    List<String> urls = settings.list(URL_CONFIG);
    boolean normalize = settings.flag(NORMALIZE);
    if (urls.isEmpty()) {
      throw new ConfigException(URL_CONFIG + " is required: " + FORMS);
    }
    if (urls.stream().allMatch(url -> url.startsWith(MOCK))) {
      return new JournalRegistry(MemoryJournal.of(urls.get(0).substring(MOCK.length())), normalize);
    }
    if (urls.size() == 1 && urls.get(0).startsWith(KAFKA)) {
      refusePasswordInServers(config);
      String topic = urls.get(0).substring(KAFKA.length());
      return new JournalRegistry(SharedJournal.open(topic, config), normalize);
    }
    if (urls.stream().allMatch(url -> url.matches("(?is)https?://.*"))) {
      return HttpRegistry.open(urls, config, normalize);
    }
    throw new ConfigException(URL_CONFIG + " must be one of these, unmixed: " + FORMS);
  }

  /** Kafka's clients take no password there, and would repeat it in their errors and logs. */
  public static void refusePasswordInServers(Map<String, ?> config) {
    if (String.valueOf(config.get("bootstrap.servers")).contains("@")) {
      throw new ConfigException(
          "bootstrap.servers takes only host:port. A user and password go in sasl.jaas.config");
    }
  }
}
