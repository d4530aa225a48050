package dev.carryover.generator.asyncapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.generator.Roots;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.UnionView;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An AsyncAPI 3 document, with a channel for each topic. It has no operations, since a schema does
 * not say who sends and who receives.
 */
public final class AsyncApiDocument {
  /** A version of a subject, with its view. */
  public record Registered(SchemaVersion version, SchemaView view) {}

  private static final Pattern TOPIC = Pattern.compile("[\\w.-]{1,249}");

  private final ObjectNode document = JsonNodeFactory.instance.objectNode();
  private final ObjectNode servers = document.objectNode();
  private final ObjectNode channels = document.objectNode();
  private final ObjectNode schemas = document.objectNode();

  public AsyncApiDocument(String title, String version) {
    document.put("asyncapi", "3.0.0").putObject("info").put("title", title).put("version", version);
  }

  /** Adds a broker, as {@code host:port}. */
  public void addServer(String host, boolean isSecure) {
    servers
        .putObject("broker" + (servers.size() + 1))
        .put("host", host)
        .put("protocol", isSecure ? "kafka-secure" : "kafka");
  }

  /** Throws an {@link IllegalArgumentException} unless Kafka allows a topic this name. */
  public static void requireTopicName(String topic) {
    if (!TOPIC.matcher(topic).matches()) {
      throw new IllegalArgumentException("\"%s\" is not the name of a topic".formatted(topic));
    }
  }

  /** Adds a topic, with a message for each type that its values may have. */
  public void addTopic(String topic, Registered value, @Nullable Registered key) {
    requireTopicName(topic);
    ObjectNode messages = channels.putObject(topic).put("address", topic).putObject("messages");
    var payloads = new PayloadSchemas(schemas, topic + "-value");
    var keys = new PayloadSchemas(schemas, topic + "-key");
    for (TypeView type : topLevel(value.view())) {
      String name = type instanceof NamedView named ? named.declaration().fullName() : "";
      ObjectNode message =
          messages.putObject(PayloadSchemas.freeKey(messages, name.isEmpty() ? "value" : name));
      if (!name.isEmpty()) {
        message.put("name", name);
      }
      message.set("payload", payloads.describe(type));
      message.set("x-value-schema", source(value.version()));
      if (key != null) {
        // Always with anyOf, since the binding's own schema cannot tell a lone $ref from a schema.
        ArrayNode choices =
            message.putObject("bindings").putObject("kafka").putObject("key").putArray("anyOf");
        topLevel(key.view()).forEach(each -> choices.add(keys.describe(each)));
        message.set("x-key-schema", source(key.version()));
      }
    }
    payloads.finish();
    keys.finish();
  }

  private static List<? extends TypeView> topLevel(SchemaView schema) {
    TypeView root = schema.root();
    if (root instanceof UnionView union && !schema.isStructural() && !union.members().isEmpty()) {
      return union.members();
    }
    List<? extends TypeView> types = root == null ? Roots.outermost(schema) : List.of(root);
    return types.isEmpty() ? List.of(new AnyView("any")) : types;
  }

  /** The schema itself is a string, so that no parser follows a reference in it. */
  private ObjectNode source(SchemaVersion version) {
    ObjectNode source =
        document
            .objectNode()
            .put("subject", version.subject())
            .put("version", version.version())
            .put("id", version.id())
            .put("schemaType", version.schema().type())
            .put("schema", version.schema().text());
    for (SchemaText.Reference each : version.schema().references()) {
      source
          .withArrayProperty("references")
          .addObject()
          .put("name", each.name())
          .put("subject", each.subject())
          .put("version", each.version());
    }
    return source;
  }

  /** The document in JSON, which is also YAML. */
  public String toJson() {
    if (!servers.isEmpty()) {
      document.set("servers", servers);
    }
    document.set("channels", channels);
    document.putObject("components").set("schemas", schemas);
    return document.toString();
  }
}
