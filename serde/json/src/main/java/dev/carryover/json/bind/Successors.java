package dev.carryover.json.bind;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.ObjectType;
import dev.carryover.json.compat.JsonRules;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schemas to offer a subject that refuses a carrying record's own, and whose latest cannot hold
 * it. Which record came first must not decide whether a service runs.
 */
final class Successors {
  private Successors() {}

  /**
   * The candidates, best first.
   *
   * @param writer null for a new record that holds others which were read
   * @param body the record as it would go out
   */
  static List<JsonSchema> of(
      JsonSchema latest, JsonObjectCodec codec, @Nullable JsonSchema writer, JsonNode body) {
    List<JsonSchema> all = new ArrayList<>();
    if (writer != null) {
      Set<String> carried = carriedAndRequired(codec, latest, writer);
      Stream.of(latest, writer)
          .filter(base -> !carried.isEmpty() && base.text().references().isEmpty())
          .forEach(base -> all.add(base.withOptional(carried)));
    }
    SchemaOutline written = writer == null ? SchemaOutline.ANY : writer.outline();
    if (!codec.isFallback
        && codec.isDescribedBy(latest)
        && keepsTypes(body, written, latest.outline())) {
      all.add(JsonSchemaDeriver.openAfter(codec, latest));
    }
    // The others come last and are not left out, since the subject's policy may be lenient.
    all.sort(Comparator.comparing(each -> !JsonRules.readsAllOf(each, latest)));
    return all;
  }

  private static Set<String> carriedAndRequired(
      JsonObjectCodec codec, JsonSchema latest, JsonSchema writer) {
    Set<String> own =
        codec.type.reachable().stream()
            .flatMap(
                type ->
                    type instanceof ObjectType each ? each.properties().stream() : Stream.empty())
            .flatMap(
                property -> Stream.concat(Stream.of(property.name()), property.aliases().stream()))
            .map(FieldName::plain)
            .collect(toSet());
    return Stream.of(latest, writer)
        .flatMap(schema -> schema.requiredNames().stream())
        .filter(name -> !own.contains(FieldName.plain(name)))
        .collect(toSet());
  }

  /** The open schema would hide that a carried property has changed its type or its unit. */
  private static boolean keepsTypes(JsonNode value, SchemaOutline written, SchemaOutline latest) {
    if (latest == SchemaOutline.ANY || value.isNull()) {
      return true;
    }
    String unit = latest.notation().connectName();
    String type = value.isBinary() ? "string" : value.getNodeType().name().toLowerCase(Locale.ROOT);
    boolean keeps =
        (latest.notation().allows(type)
                || (value.isIntegralNumber() && latest.notation().allowsNumbers()))
            && (unit == null
                || written == SchemaOutline.ANY
                || latest.notation().equals(written.notation()));
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      String name = member.getKey();
      keeps = keeps && keepsTypes(member.getValue(), written.property(name), latest.property(name));
    }
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      keeps = keeps && keepsTypes(value.get(i), written.item(i), latest.item(i));
    }
    return keeps;
  }
}
