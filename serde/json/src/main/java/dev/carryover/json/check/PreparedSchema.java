package dev.carryover.json.check;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.dialect.Dialect;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Passes valid bodies quickly. It refuses nothing: a body that it does not pass goes to the
 * library, which judges it and words the error.
 *
 * <p>It cannot serve a schema with dynamic references, whose targets depend on the way to them.
 */
public final class PreparedSchema {
  /** How often a byte may be looked at, besides once for each part of the schema. */
  private static final int BASE_PASSES = 64;

  private final LazyRule rule;
  private final long passes;
  private final Schema anything;
  private final Supplier<ExecutionContext> contexts;

  /**
   * @param size how many keys and values the schema's texts have
   * @param isDraft whether a dialect is a published one, whose keywords mean what they usually do
   * @param contexts for the library's keywords, with a limit on their work
   */
  public PreparedSchema(
      Schema schema, int size, Predicate<Dialect> isDraft, Supplier<ExecutionContext> contexts) {
    this.rule = new RuleCompiler(isDraft).lazily(schema);
    this.passes = BASE_PASSES + (long) size;
    this.contexts = contexts;
    this.anything =
        schema
            .getSchemaContext()
            .newSchema(
                schema.getSchemaLocation().append("any"),
                JsonNodeFactory.instance.objectNode(),
                schema);
  }

  /** True only if the body is valid. */
  public boolean passes(IndexedDocument body) {
    try {
      Run run = new Run(this, passes * body.to(IndexedDocument.ROOT));
      return rule.get().accepts(run, body, IndexedDocument.ROOT);
    } catch (RuntimeException undecided) {
      return false;
    }
  }

  /** True only if the written body breaks no rule, but for those that the one that was read did. */
  public boolean passes(Edit edit) {
    try {
      return rule.get().acceptsEdit(new Run(this, passes * edit.length()), edit);
    } catch (RuntimeException undecided) {
      return false;
    }
  }

  /** A keyword expects to be within a schema's run, and only such a run can begin its path. */
  ExecutionContext newContext() {
    ExecutionContext context = contexts.get();
    anything.validate(context, NullNode.getInstance());
    context.evaluationPathAddLast("keyword");
    return context;
  }

  /** A schema describes binary values as the strings that they are in JSON. */
  public static JsonNode withBase64(JsonNode value) {
    return hasBinary(value) ? copyWithBase64(value) : value;
  }

  private static boolean hasBinary(JsonNode value) {
    for (JsonNode part : value) {
      if (hasBinary(part)) {
        return true;
      }
    }
    return value.isBinary();
  }

  private static JsonNode copyWithBase64(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      value
          .properties()
          .forEach(member -> copy.set(member.getKey(), copyWithBase64(member.getValue())));
      return copy;
    }
    if (value.isArray()) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(value.valueStream().map(PreparedSchema::copyWithBase64).toList());
    }
    return value.isBinary() ? TextNode.valueOf(value.asText()) : value;
  }
}
