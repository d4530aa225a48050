package dev.carryover.registry.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.registry.internal.Json;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigException;

/**
 * The context that the registry's URL names, and how subjects are spelled from there: its own have
 * no prefix, and all others have one.
 *
 * <p>A server reads a reference without a prefix as lying in the context of the schema that has it.
 * A {@link SchemaText} does not know its context, so references get their prefix as they arrive and
 * lose it as they leave.
 *
 * @param isNamed whether the URL ends in {@code /contexts/NAME}
 */
record UrlContext(String prefix, boolean isNamed) {
  private static final Pattern PATH = Pattern.compile("/contexts/([^/]+)$");

  static UrlContext of(List<Endpoint> endpoints) {
    List<UrlContext> all = endpoints.stream().map(UrlContext::of).distinct().toList();
    if (all.size() > 1) {
      throw new ConfigException(
          "The URLs in %s name different contexts, in which one id means different schemas"
              .formatted(SchemaRegistry.URL_CONFIG));
    }
    return all.get(0);
  }

  private static UrlContext of(Endpoint endpoint) {
    Matcher named = PATH.matcher(URI.create(endpoint.url()).getPath());
    return named.find()
        ? new UrlContext(Contexts.named(named.group(1)), true)
        : new UrlContext(Contexts.DEFAULT, false);
  }

  /** The path that reads the registry's own level or mode, which a context may only inherit. */
  String inForce(String path) {
    return isNamed ? path + "?defaultToGlobal=true" : path;
  }

  String relative(String subject) {
    return subject.startsWith(prefix) ? subject.substring(prefix.length()) : subject;
  }

  SchemaVersion version(JsonNode json) {
    SchemaVersion sent = Json.version(json);
    return new SchemaVersion(
        relative(sent.subject()),
        sent.version(),
        sent.id(),
        received(sent.schema(), sent.subject()));
  }

  /** A schema that the server has under this subject, with references that hold anywhere. */
  SchemaText received(SchemaText schema, String subject) {
    return respelled(schema, to -> relative(Contexts.within(Contexts.of(subject), to)));
  }

  /** A schema for this subject, with the references into its context as people write them. */
  SchemaText toSend(SchemaText schema, String subject) {
    return respelled(
        schema, to -> Contexts.of(to).equals(Contexts.of(subject)) ? Contexts.bare(to) : to);
  }

  /** The same with those references spelled in full, as a server may also have them. */
  SchemaText inFull(SchemaText schema, String subject) {
    String context = Contexts.of(Contexts.within(prefix, subject));
    return context.equals(Contexts.DEFAULT)
        ? toSend(schema, subject)
        : respelled(schema, to -> Contexts.within(context, to));
  }

  private static SchemaText respelled(SchemaText schema, UnaryOperator<String> subjects) {
    return schema.withReferences(
        schema.references().stream()
            .map(to -> new Reference(to.name(), subjects.apply(to.subject()), to.version()))
            .toList());
  }
}
