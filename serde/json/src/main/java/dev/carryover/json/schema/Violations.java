package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.networknt.schema.Error;
import com.networknt.schema.path.NodePath;
import java.util.HashSet;
import java.util.Set;

/**
 * How a record broke its own schema when it was read. A service that forwards it answers only for
 * other violations. They are told by rule, property name and value, and not by position, since the
 * service may have moved things.
 */
@SuppressWarnings("JavaLangClash") // The library's name for a finding is Error.
public final class Violations {
  /** Keywords whose verdict on an object or array outlasts a change to some other part of it. */
  private static final Set<String> ABOUT_A_PART =
      Set.of(
          "type",
          "required",
          "dependencies",
          "dependentRequired",
          "propertyNames",
          "additionalProperties",
          "unevaluatedProperties",
          "oneOf",
          "anyOf",
          "not");

  private static final Set<String> ABOUT_SIZE =
      Set.of("minItems", "maxItems", "minProperties", "maxProperties");

  private final ResolvedRefs schema;
  private final Set<String> exact = new HashSet<>();

  /** The alternatives that a value does not take refuse it before a change and after it. */
  private final Set<String> inAlternatives = new HashSet<>();

  Violations(ResolvedRefs schema) {
    this.schema = schema;
  }

  public boolean isEmpty() {
    return exact.isEmpty();
  }

  /** A blank stands for a value that was not stored, and must not excuse a real {@code false}. */
  void add(Error error, Set<String> blanks) {
    if (BooleanNode.FALSE.equals(error.getInstanceNode())
        && blanks.contains(lastName(error.getInstanceLocation()))) {
      return;
    }
    exact.add(signature(error));
    if (isInAlternative(error)) {
      inAlternatives.add(ruleOf(error));
    }
  }

  /** Whether the record had this error, which a value has under the given schema. */
  boolean has(Error error, ResolvedRefs under) {
    boolean isSame = schema.isSameAs(under);
    // Another closed schema may lack a property that is better off under a third.
    return (isSame && isInAlternative(error) && inAlternatives.contains(ruleOf(error)))
        || ((isSame || !JsonValidator.CLOSING.contains(String.valueOf(error.getKeyword())))
            && exact.contains(signature(error)));
  }

  private static String signature(Error error) {
    JsonNode value = error.getInstanceNode();
    boolean ignoresValue =
        value == null || (value.isContainerNode() && ABOUT_A_PART.contains(error.getKeyword()));
    return String.join(
        "\n",
        error.getMessageKey(),
        lastName(error.getInstanceLocation()),
        error.getProperty(),
        ignoresValue
            ? typeOf(error)
            : ABOUT_SIZE.contains(error.getKeyword())
                ? String.valueOf(value.size())
                : ExactKeyword.keyOf(value));
  }

  private static String ruleOf(Error error) {
    return error.getSchemaLocation() + "\n" + error.getProperty() + "\n" + typeOf(error);
  }

  private static String typeOf(Error error) {
    return error.getInstanceNode() == null ? "" : error.getInstanceNode().getNodeType().name();
  }

  private static String lastName(NodePath location) {
    for (NodePath at = location; at != null && at.getParent() != null; at = at.getParent()) {
      if (at.getElement(-1) instanceof String name) {
        return name;
      }
    }
    return "";
  }

  private static boolean isInAlternative(Error error) {
    for (NodePath at = error.getEvaluationPath();
        at != null && at.getParent() != null && at.getParent().getParent() != null;
        at = at.getParent()) {
      if (at.getElement(-1) instanceof Integer
          && SchemaKeywords.UNIONS.contains(at.getParent().getElement(-1).toString())) {
        return true;
      }
    }
    return false;
  }
}
