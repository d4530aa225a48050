package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.BaseKeywordValidator;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The keywords that compute with numbers. The library's own spell out all the digits of {@code
 * 1e9999}, or cut a large number down to a long or a double.
 */
enum ExactKeyword implements Keyword {
  MINIMUM("minimum"),
  MAXIMUM("maximum"),
  EXCLUSIVE_MINIMUM("exclusiveMinimum"),
  EXCLUSIVE_MAXIMUM("exclusiveMaximum"),
  MULTIPLE_OF("multipleOf"),
  CONST("const"),
  ENUM("enum"),
  UNIQUE_ITEMS("uniqueItems");

  private final String keyword;

  ExactKeyword(String keyword) {
    this.keyword = keyword;
  }

  @Override
  public String getValue() {
    return keyword;
  }

  @Override
  public KeywordValidator newValidator(
      SchemaLocation location, JsonNode rule, Schema parent, SchemaContext schemas) {
    Predicate<JsonNode> test = test(rule, parent.getSchemaNode());
    return new BaseKeywordValidator(this, rule, location, parent, schemas) {
      @Override
      public void validate(ExecutionContext context, JsonNode value, JsonNode root, NodePath at) {
        if (!test.test(value)) {
          context.addError(
              error()
                  .instanceNode(value)
                  .instanceLocation(at)
                  .evaluationPath(context.getEvaluationPath())
                  .locale(context.getExecutionConfig().getLocale())
                  .build());
        }
      }
    };
  }

  private Predicate<JsonNode> test(JsonNode rule, JsonNode schema) {
    return switch (this) {
      // Draft 4 has a flag where later drafts have a second bound.
      case MINIMUM -> bound(rule, 1, schema.path("exclusiveMinimum").booleanValue());
      case MAXIMUM -> bound(rule, -1, schema.path("exclusiveMaximum").booleanValue());
      case EXCLUSIVE_MINIMUM -> rule.isBoolean() ? any -> true : bound(rule, 1, true);
      case EXCLUSIVE_MAXIMUM -> rule.isBoolean() ? any -> true : bound(rule, -1, true);
      case MULTIPLE_OF -> multipleOf(rule.decimalValue());
      case CONST -> listed(JsonNodeFactory.instance.arrayNode().add(rule));
      case ENUM -> listed(rule);
      case UNIQUE_ITEMS -> value -> !rule.booleanValue() || !value.isArray() || isUnique(value);
    };
  }

  /** The direction is 1 for a lower bound and -1 for an upper one. */
  private Predicate<JsonNode> bound(JsonNode limit, int direction, boolean exclusive) {
    if (!limit.isNumber()) {
      throw new Fault(keyword + " is not a number");
    }
    int least = exclusive ? 1 : 0;
    return value ->
        !value.isNumber() || (!isNaN(value) && direction * compare(value, limit) >= least);
  }

  private static int compare(JsonNode value, JsonNode limit) {
    if ((value.isInt() || value.isLong()) && (limit.isInt() || limit.isLong())) {
      return Long.compare(value.longValue(), limit.longValue());
    }
    return !isFinite(value)
        ? Double.compare(value.doubleValue(), 0)
        : ExactNumbers.decimal(value).compareTo(limit.decimalValue());
  }

  private static Predicate<JsonNode> multipleOf(BigDecimal divisor) {
    return value ->
        !value.isNumber()
            || divisor.signum() == 0
            || (isFinite(value) && ExactNumbers.isMultiple(ExactNumbers.decimal(value), divisor));
  }

  private static Predicate<JsonNode> listed(JsonNode values) {
    Set<String> texts = new HashSet<>();
    Set<String> others = new HashSet<>();
    for (JsonNode each : values) {
      (each.isTextual() ? texts : others).add(each.isTextual() ? each.textValue() : keyOf(each));
    }
    boolean hasContainers = values.valueStream().anyMatch(JsonNode::isContainerNode);
    return value ->
        value.isTextual()
            ? texts.contains(value.textValue())
            : (hasContainers || !value.isContainerNode()) && others.contains(keyOf(value));
  }

  private static boolean isUnique(JsonNode array) {
    Set<String> seen = new HashSet<>();
    return array.valueStream().allMatch(element -> seen.add(keyOf(element)));
  }

  /**
   * A text that is equal for equal values. A hash table stays quick when the hashes of texts
   * collide, and does not for trees.
   */
  static String keyOf(JsonNode value) {
    return switch (value.getNodeType()) {
      case OBJECT ->
          value
              .propertyStream()
              .sorted(Map.Entry.comparingByKey())
              .map(member -> keyOf(member.getKey()) + keyOf(member.getValue()))
              .collect(Collectors.joining(",", "{", "}"));
      case ARRAY ->
          value.valueStream().map(ExactKeyword::keyOf).collect(Collectors.joining(",", "[", "]"));
      case STRING -> keyOf(value.textValue());
      case NUMBER ->
          isFinite(value)
              ? ExactNumbers.decimal(value).stripTrailingZeros().toString()
              : value.asText();
      default -> value.asText();
    };
  }

  private static String keyOf(String text) {
    return "'" + text.length() + ":" + text;
  }

  /** Only MessagePack has numbers that are not. */
  private static boolean isFinite(JsonNode number) {
    return (!number.isDouble() && !number.isFloat()) || Double.isFinite(number.doubleValue());
  }

  private static boolean isNaN(JsonNode number) {
    return !isFinite(number) && Double.isNaN(number.doubleValue());
  }
}
