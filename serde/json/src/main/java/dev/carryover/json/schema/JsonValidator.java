package dev.carryover.json.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Checks values against a schema, in words that quote the schema and never the value. */
@SuppressWarnings("JavaLangClash") // The library's name for a finding is Error.
public final class JsonValidator {
  private static final Set<String> CLOSING =
      Set.of("additionalProperties", "unevaluatedProperties");

  private static final long BASE_STEPS = 1_000_000;

  /** Stands in for the library's loader, which would also look on the class path. */
  private static final class Registered extends SchemaLoader {
    private final ResolvedRefs references;

    Registered(ResolvedRefs references) {
      super(List.of(), List.of());
      this.references = references;
    }

    @Override
    public InputStreamSource getSchemaResource(AbsoluteIri address) {
      JsonNode schema = references.at(address.toString());
      if (schema == null) {
        throw new Fault(
            address
                + " is neither a known draft nor among the schema's references, and is never fetched");
      }
      return () -> new ByteArrayInputStream(withBase64Decimals(schema).toString().getBytes(UTF_8));
    }
  }

  /**
   * Counts the keywords that are applied. Alternatives that each descend into the value take
   * exponential time; short of that, no keyword meets a part of the value more than a few times.
   */
  private final class Metered extends ExecutionContext {
    private final JsonNode value;
    private long steps = BASE_STEPS;
    private boolean extended;
    private int nextCheck = 64;

    Metered(JsonNode value) {
      super(execution);
      this.value = value;
    }

    @Override
    public void evaluationPathAddLast(String keyword) {
      if (--steps < 0) {
        if (extended) {
          throw new Fault(
              "validating the value takes too many steps. Simplify the schema's recursive alternatives, or set json.fail.invalid.schema=false");
        }
        extended = true;
        steps = sizeOf(value) * schemaSize;
      }
      if (getEvaluationSchema().size() >= nextCheck) {
        nextCheck *= 2;
        refuseLoop();
      }
      super.evaluationPathAddLast(keyword);
    }

    /** A schema can be entered once for each level of the value. More often, it will never end. */
    private void refuseLoop() {
      int levels = depthOf(value) + 1; // propertyNames descends into a name.
      IdentityHashMap<JsonNode, Integer> entered = new IdentityHashMap<>();
      for (Schema open : getEvaluationSchema()) {
        if (entered.merge(open.getSchemaNode(), 1, Integer::sum) > levels) {
          throw new Fault("the schema applies itself to the same value without end");
        }
      }
    }

    private static int depthOf(JsonNode value) {
      int below = 0;
      for (JsonNode part : value) {
        below = Math.max(below, depthOf(part));
      }
      return below + 1;
    }

    private static long sizeOf(JsonNode value) {
      long size = 1;
      for (JsonNode part : value) {
        size += sizeOf(part);
      }
      return size;
    }
  }

  private final Schema schema;
  private final ExecutionConfig execution;
  private final int schemaSize;

  JsonValidator(ResolvedRefs references) {
    schemaSize = references.size();
    ObjectMapper exact =
        new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    try {
      schema =
          SchemaRegistry.withDefaultDialect(
                  SpecificationVersion.DRAFT_7,
                  builder ->
                      builder
                          .schemaLoader(new Registered(references))
                          .schemaRegistryConfig(
                              SchemaRegistryConfig.builder()
                                  .regularExpressionFactory(BoundedRegex::new)
                                  .build())
                          .nodeReader(reader -> reader.jsonMapper(exact)))
              .getSchema(SchemaLocation.of(ResolvedRefs.ROOT), withBase64Decimals(references.root));
      schema.initializeValidators();
      execution = schema.createExecutionContext().getExecutionConfig();
    } catch (RuntimeException e) {
      throw new Fault(
          "the schema cannot be used: "
              + (e.getCause() instanceof Fault fault ? fault : e).getMessage());
    }
  }

  /** Connect's converter declares a decimal as a number, and by default writes it in Base64. */
  private static JsonNode withBase64Decimals(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    ResolvedRefs.schemasIn(copy)
        .filter(
            part ->
                DeclaredNotation.CONNECT_DECIMAL.equals(DeclaredNotation.connectNameOf(part))
                    && part.path("type").asText().equals("number"))
        .forEach(part -> ((ObjectNode) part).putArray("type").add("number").add("string"));
    return copy;
  }

  /** Throws a {@link DoesNotFitSchemaException} for the first rule that the value breaks. */
  public void check(JsonNode value, SchemaOutline outline) {
    List<Error> errors = errors(value);
    if (!errors.isEmpty()) {
      // The deepest says most, where each alternative of a union has its complaint.
      throw misfit(
          Collections.max(
              errors, Comparator.comparing(error -> error.getInstanceLocation().getNameCount())),
          outline);
    }
  }

  /** Removes the properties that the schema has no place for, and returns their paths. */
  public List<String> dropUnplaced(JsonNode value, SchemaOutline outline) {
    List<String> dropped = new ArrayList<>();
    for (Error error : errors(value)) {
      JsonNode owner = value;
      SchemaOutline place = outline;
      List<String> path = new ArrayList<>();
      for (Object step : steps(error)) {
        owner = step instanceof Integer index ? owner.path(index) : owner.path(step.toString());
        path.addAll(
            step instanceof String name && place.declares(name) ? List.of(name) : List.of());
        place = step instanceof Integer index ? place.item(index) : place.property(step.toString());
      }
      // One alternative of a union may refuse what another declares.
      if (CLOSING.contains(error.getKeyword())
          && !place.admits(error.getProperty())
          && owner instanceof ObjectNode object
          && object.remove(error.getProperty()) != null) {
        path.add(error.getProperty());
        dropped.add(String.join(".", path));
      }
    }
    return dropped;
  }

  private List<Error> errors(JsonNode value) {
    try {
      return schema.validate(
          new Metered(value), hasBinary(value) ? withBase64(value) : value, OutputFormat.DEFAULT);
    } catch (Fault fault) {
      throw fault;
    } catch (RuntimeException quotesPayload) {
      throw new Fault(
          "the value cannot be validated: the validator threw "
              + quotesPayload.getClass().getName());
    }
  }

  private static boolean hasBinary(JsonNode value) {
    for (JsonNode part : value) {
      if (hasBinary(part)) {
        return true;
      }
    }
    return value.isBinary();
  }

  /** A schema describes binary values as the strings that they are in JSON. */
  private static JsonNode withBase64(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = JsonNodeFactory.instance.objectNode();
      value
          .properties()
          .forEach(member -> copy.set(member.getKey(), withBase64(member.getValue())));
      return copy;
    }
    if (value.isArray()) {
      return JsonNodeFactory.instance
          .arrayNode()
          .addAll(value.valueStream().map(JsonValidator::withBase64).toList());
    }
    return value.isBinary() ? TextNode.valueOf(value.asText()) : value;
  }

  private static List<Object> steps(Error error) {
    NodePath path = error.getInstanceLocation();
    return IntStream.range(0, path.getNameCount()).mapToObj(path::getElement).toList();
  }

  private static Fault misfit(Error error, SchemaOutline outline) {
    String keyword = String.valueOf(error.getKeyword());
    JsonNode rule = error.getSchemaNode();
    String problem;
    if (CLOSING.contains(keyword)) {
      problem = "the schema is closed and has no place for the property " + error.getProperty();
    } else if (keyword.equals("required")) {
      problem = "the schema requires the property " + error.getProperty();
    } else {
      problem =
          "the value breaks the schema's \""
              + keyword
              + "\""
              + (rule != null && rule.isValueNode() ? ": " + rule : "");
    }
    return locate(new DoesNotFitSchemaException(problem), steps(error), outline);
  }

  /** A name that the schema does not declare may be a map's key, which is payload. */
  private static Fault locate(Fault fault, List<Object> steps, SchemaOutline outline) {
    if (steps.isEmpty()) {
      return fault;
    }
    List<Object> rest = steps.subList(1, steps.size());
    if (steps.get(0) instanceof Integer index) {
      return locate(fault, rest, outline.item(index)).inElement(index);
    }
    String name = steps.get(0).toString();
    return locate(fault, rest, outline.property(name)).in(outline.declares(name) ? name : "*");
  }
}
