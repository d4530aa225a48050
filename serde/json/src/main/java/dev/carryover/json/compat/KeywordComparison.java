package dev.carryover.json.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.schema.SchemaKeywords;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Compares a reader's schema with a writer's, keyword by keyword. */
final class KeywordComparison {
  /** Keywords that are known to be compatible only if they have not changed. */
  private static final List<String> INCOMPARABLE =
      List.of(
          "format",
          "contentEncoding",
          "contentMediaType",
          "contentSchema",
          "$dynamicRef",
          "$recursiveRef");

  private final JsonComparison comparison;
  private final JsonNode reader;
  private final JsonNode writer;
  private final SchemaLocation path;
  private final List<Finding> problems = new ArrayList<>();

  KeywordComparison(
      JsonComparison comparison, JsonNode reader, JsonNode writer, SchemaLocation path) {
    this.comparison = comparison;
    this.reader = reader;
    this.writer = writer;
    this.path = path;
  }

  List<Finding> problems() {
    Set<String> written = SchemaKeywords.types(writer);
    Set<String> refused = new TreeSet<>(written);
    refused.removeAll(SchemaKeywords.types(reader));
    // A reader that names no type takes even one that no draft knows.
    if (!refused.isEmpty() && (reader.has("type") || SchemaKeywords.enumerated(reader) != null)) {
      refuse(
          Code.TYPE_CHANGED,
          "the writer allows the type " + String.join(", ", refused) + ", and the reader does not");
      return problems;
    }
    values();
    if (written.contains("integer") || written.contains("number")) {
      numbers();
    }
    if (written.contains("string")) {
      sizes("Length");
      if (reader.has("pattern") && !reader.get("pattern").equals(writer.get("pattern"))) {
        refuse("pattern was added or changed");
      }
    }
    if (written.contains("array")) {
      arrays();
    }
    if (written.contains("object")) {
      sizes("Properties");
      within("propertyNames");
      problems.addAll(new PropertyComparison(comparison, reader, writer, path).problems());
    }
    logic();
    if (!written.equals(Set.of("null"))) {
      INCOMPARABLE.stream()
          .filter(keyword -> reader.has(keyword) && !isSame(keyword))
          .forEach(this::undecided);
    }
    return problems;
  }

  private void values() {
    List<JsonNode> read = SchemaKeywords.enumerated(reader);
    List<JsonNode> written = SchemaKeywords.enumerated(writer);
    if (read != null && (written == null || !new HashSet<>(read).containsAll(written))) {
      refuse(
          Code.SYMBOLS_MISSING, "the reader's enum or const lacks values that the writer allows");
    }
  }

  private void numbers() {
    bound("minimum", "exclusiveMinimum", 1);
    bound("maximum", "exclusiveMaximum", -1);
    BigDecimal divisor = reader.path("multipleOf").decimalValue();
    BigDecimal written =
        writer.has("multipleOf")
            ? writer.get("multipleOf").decimalValue()
            : SchemaKeywords.types(writer).contains("number") ? null : BigDecimal.ONE;
    if (divisor.signum() > 0 && (written == null || !ExactNumbers.isMultiple(written, divisor))) {
      refuse("multipleOf was added, or is no divisor of the writer's");
    }
  }

  /** The direction is 1 for a lower bound and -1 for an upper one. */
  private void bound(String inclusive, String exclusive, int direction) {
    for (String keyword : List.of(inclusive, exclusive)) {
      if (reader.path(keyword).isNumber()) {
        BigDecimal limit = reader.get(keyword).decimalValue();
        boolean strict = isStrict(reader, keyword, exclusive);
        boolean kept =
            Stream.of(inclusive, exclusive)
                .filter(own -> writer.path(own).isNumber())
                .anyMatch(
                    own ->
                        direction * writer.get(own).decimalValue().compareTo(limit)
                            >= (strict && !isStrict(writer, own, exclusive) ? 1 : 0));
        if (!kept) {
          refuse(keyword + " was added or tightened");
        }
      }
    }
  }

  /** Draft 4 has a flag where later drafts have a second bound. */
  private static boolean isStrict(JsonNode schema, String keyword, String exclusive) {
    return keyword.equals(exclusive) || schema.path(exclusive).booleanValue();
  }

  private void sizes(String of) {
    int least = of.equals("Contains") ? 1 : 0;
    if (reader.path("min" + of).asLong(least) > writer.path("min" + of).asLong(least)) {
      refuse("min" + of + " was added or tightened");
    }
    if (reader.path("max" + of).asLong(Long.MAX_VALUE)
        < writer.path("max" + of).asLong(Long.MAX_VALUE)) {
      refuse("max" + of + " was added or tightened");
    }
  }

  private void arrays() {
    sizes("Items");
    if (reader.path("uniqueItems").asBoolean() && !writer.path("uniqueItems").asBoolean()) {
      refuse("uniqueItems was added");
    }
    if (reader.has("contains") && !writer.has("contains")) {
      refuse("contains was added");
    } else if (reader.has("maxContains") && !isSame("contains")) {
      undecided("contains");
    } else if (reader.has("contains")) {
      sizes("Contains");
      within("contains");
    }
    int positions =
        Math.max(positions(comparison.readers, reader), positions(comparison.writers, writer));
    for (int i = 0; i <= positions; i++) {
      problems.addAll(
          comparison.problems(
              item(comparison.readers, reader, i),
              item(comparison.writers, writer, i),
              path.items(i < positions ? "/" + i : "")));
    }
  }

  private static int positions(ResolvedRefs references, JsonNode schema) {
    return schema.has("unevaluatedItems")
        ? references.outline(List.of(schema)).positions()
        : SchemaKeywords.tuple(schema).size();
  }

  private static JsonNode item(ResolvedRefs references, JsonNode schema, int index) {
    JsonNode own = SchemaKeywords.item(schema, index);
    return own.isMissingNode() && schema.has("unevaluatedItems")
        ? JsonComparison.evaluating(
            references.outline(List.of(schema)).placing(index), schema.get("unevaluatedItems"))
        : own;
  }

  private void logic() {
    if (reader.has("not")
        && (!writer.has("not")
            || !comparison
                .reverse()
                .problems(/* reader= */ writer.get("not"), /* writer= */ reader.get("not"), path)
                .isEmpty())) {
      refuse("not was added, or excludes more");
    }
    if (reader.has("if") && (reader.has("then") || reader.has("else"))) {
      if (isSame("if")) {
        within("then");
        within("else");
      } else {
        undecided("if");
      }
    }
  }

  private void within(String keyword) {
    problems.addAll(
        comparison.problems(reader.path(keyword), writer.path(keyword), path.under(keyword)));
  }

  private boolean isSame(String keyword) {
    return comparison.sameness.ofKeyword(keyword, reader, writer);
  }

  private void refuse(String why) {
    refuse(Code.CONSTRAINT_TIGHTENED, why);
  }

  private void refuse(Code code, String why) {
    problems.add(path.finding(code, why));
  }

  private void undecided(String keyword) {
    refuse(
        Code.UNDECIDED,
        "undecided: " + keyword + " was added or changed, and its values cannot be compared");
  }
}
