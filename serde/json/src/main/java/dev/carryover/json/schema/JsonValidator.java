package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.dialect.DefaultDialectRegistry;
import com.networknt.schema.path.NodePath;
import com.networknt.schema.path.PathType;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;
import dev.carryover.json.check.PreparedSchema;
import dev.carryover.json.regex.BoundedRegex;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Checks values against a schema, in words that quote the schema and never the value. */
@SuppressWarnings("JavaLangClash") // The library's name for a finding is Error.
public final class JsonValidator {
  static final Set<String> CLOSING = Set.of("additionalProperties", "unevaluatedProperties");

  /** Enough to choose one that explains. A record could otherwise buy millions. */
  private static final int MAX_ERRORS = 100;

  private static final Pattern DIGITS_OF_NO_INT = Pattern.compile("/(?=(?:0\\d+|\\d{10,})(?:/|$))");

  private static final ObjectMapper EXACT =
      new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);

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
      return () -> new ByteArrayInputStream(EXACT.writeValueAsBytes(forLibrary(schema)));
    }
  }

  private final ResolvedRefs references;
  private final SchemaRegistry texts;
  private final Schema schema;
  private final ExecutionConfig execution;
  private final @Nullable PreparedSchema prepared;
  private final Map<JsonNode, Schema> parts = Collections.synchronizedMap(new IdentityHashMap<>());

  JsonValidator(ResolvedRefs references) {
    this.references = references;
    texts =
        SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_7,
            builder ->
                builder
                    .dialectRegistry(new DefaultDialectRegistry(Drafts::named))
                    .schemaLoader(new Registered(references))
                    .schemaRegistryConfig(
                        SchemaRegistryConfig.builder()
                            .regularExpressionFactory(BoundedRegex::of)
                            .schemaIdValidator((id, isRoot, location, resolved, context) -> true)
                            .build())
                    // The library goes by a reference's name, but its text is always JSON.
                    .nodeReader(reader -> reader.jsonMapper(EXACT).yamlMapper(EXACT)));
    try {
      schema = texts.getSchema(SchemaLocation.of(ResolvedRefs.ROOT), forLibrary(references.root));
      schema.initializeValidators();
      execution = schema.createExecutionContext().getExecutionConfig();
    } catch (RuntimeException e) {
      throw new Fault(
          "the schema cannot be used: "
              + (e.getCause() instanceof Fault fault ? fault : e).getMessage());
    }
    prepared =
        references.hasDynamicReferences()
            ? null
            : new PreparedSchema(
                schema,
                references.size(),
                Drafts::isOne,
                () ->
                    new Validation(execution, NullNode.getInstance(), references.size(), 1, null));
  }

  /** A copy that the library reads as the schema is meant. */
  private static JsonNode forLibrary(JsonNode schema) {
    JsonNode copy = schema.deepCopy();
    for (JsonNode part : ResolvedRefs.schemasIn(copy).toList()) {
      // Connect's converter declares a decimal as a number, and by default writes it in Base64.
      if (DeclaredNotation.CONNECT_DECIMAL.equals(DeclaredNotation.connectNameOf(part))
          && part.path("type").asText().equals("number")) {
        ((ObjectNode) part).putArray("type").add("number").add("string");
      }
      // The library would take a name such as 007 for the int 7, unless a digit is escaped.
      String ref = part.path("$ref").asText();
      int hash = ref.indexOf('#');
      if (hash >= 0) {
        String pointer = DIGITS_OF_NO_INT.matcher(ref.substring(hash)).replaceAll("/%3");
        ((ObjectNode) part).put("$ref", ref.substring(0, hash) + pointer);
      }
    }
    return copy;
  }

  /** Quick, and true only if {@link #check} would pass the body's tree. */
  public boolean passes(IndexedDocument body) {
    return prepared != null && prepared.passes(body);
  }

  /** The same for a body that inherits the violations of one that was read under this schema. */
  public boolean passes(Edit edit) {
    return prepared != null && prepared.passes(edit);
  }

  /** Throws a {@link DoesNotFitSchemaException} for the first rule that the value breaks. */
  public void check(JsonNode value, SchemaOutline outline) {
    check(value, outline, List::of);
  }

  /** The same, but for the violations that the records which it was made from came with. */
  public void check(JsonNode value, SchemaOutline outline, Supplier<List<Violations>> inherited) {
    List<Error> errors = errors(schema, value, MAX_ERRORS, null);
    List<Violations> earlier = errors.isEmpty() ? List.of() : inherited.get();
    if (!earlier.isEmpty()) {
      Predicate<Error> isInherited =
          error -> earlier.stream().anyMatch(each -> each.has(error, references));
      errors =
          errors(schema, value, MAX_ERRORS, isInherited).stream()
              .filter(error -> error != Validation.EXCUSED)
              .toList();
    }
    if (!errors.isEmpty()) {
      // The deepest says most, where each alternative of a union has its complaint.
      throw misfit(
          Collections.max(
              errors, Comparator.comparing(error -> error.getInstanceLocation().getNameCount())),
          outline);
    }
  }

  /** The blanks are the properties of a stored record that have {@code false} for their value. */
  public Violations violationsOf(JsonNode value, Set<String> blanks) {
    Violations found = new Violations(references);
    if (!errors(schema, value, 1, null).isEmpty()) {
      errors(
          schema,
          value,
          1,
          error -> {
            found.add(error, blanks);
            return true;
          });
    }
    return found;
  }

  /** Whether a value is valid under one part of the schema. */
  boolean accepts(JsonNode part, JsonNode value) {
    return part.isBoolean()
        ? part.booleanValue()
        : errors(parts.computeIfAbsent(part, this::compile), value, 1, null).isEmpty();
  }

  private Schema compile(JsonNode part) {
    ResolvedRefs.Location location = references.locate(part);
    Schema document =
        location.address().equals(ResolvedRefs.ROOT)
            ? schema
            : texts.getSchema(SchemaLocation.of(location.address()));
    NodePath path = new NodePath(PathType.JSON_POINTER);
    for (Object step : location.steps()) {
      path = step instanceof Integer index ? path.append(index) : path.append(step.toString());
    }
    return location.steps().isEmpty() ? document : document.getSubSchema(path);
  }

  /** Removes the properties that the schema has no place for, and returns their paths. */
  public List<String> dropUnplaced(JsonNode value, SchemaOutline outline) {
    List<String> dropped = new ArrayList<>();
    for (Error error : errors(schema, value, MAX_ERRORS + 2 * Validation.sizeOf(value), null)) {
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

  private List<Error> errors(
      Schema rules, JsonNode value, long maxErrors, @Nullable Predicate<Error> isExcused) {
    try {
      return rules.validate(
          new Validation(execution, value, references.size(), maxErrors, isExcused),
          PreparedSchema.withBase64(value),
          OutputFormat.DEFAULT);
    } catch (Fault fault) {
      throw fault;
    } catch (RuntimeException quotesPayload) {
      throw new Fault(
          "the value cannot be validated: the validator threw "
              + quotesPayload.getClass().getName());
    }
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
