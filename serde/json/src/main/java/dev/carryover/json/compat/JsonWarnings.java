package dev.carryover.json.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.schema.SchemaKeywords;
import dev.carryover.json.syntax.SchemaDocument;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.List;
import java.util.stream.Stream;

/** The slips in a schema's text that registries let through. */
final class JsonWarnings {
  private JsonWarnings() {}

  static List<Finding> of(String text, ResolvedRefs schema) {
    Stream<Finding> keys =
        new SchemaDocument(text)
            .repeatedKeys().stream()
                .map(
                    each ->
                        finding(
                            Code.REPEATED_KEY,
                            "line %d repeats the key \"%s\", whose earlier value is ignored"
                                .formatted(each.line(), SchemaLimits.shortened(each.key()))));
    Stream<Finding> types =
        schema.inUse(true).stream()
            .map(each -> each.path("type"))
            .flatMap(type -> type.isArray() ? type.valueStream() : Stream.of(type))
            .filter(name -> !name.isMissingNode() && !SchemaKeywords.TYPES.contains(name.asText()))
            .map(JsonNode::toString)
            .distinct()
            .map(
                name ->
                    finding(
                        Code.UNKNOWN_TYPE,
                        "the type %s is none of JSON Schema's, so validators refuse the schema or its values"
                            .formatted(SchemaLimits.shortened(name))));
    return Stream.concat(keys, types).limit(JsonComparison.MAX_PROBLEMS).toList();
  }

  private static Finding finding(Code code, String detail) {
    return new Finding(code, "", detail, code + ": " + detail);
  }
}
