package dev.carryover.json.compat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.schema.SchemaKeywords;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Whether a reader's schema accepts all that a writer's does. This class takes references, parts
 * and alternatives apart; {@link KeywordComparison} compares what is left.
 */
final class JsonComparison {

  /** Each schema keeps the problems of all that it holds. */
  static final int MAX_PROBLEMS = 100;

  private static final long BASE_STEPS = 500_000;

  /** Two wide unions may have to be compared each alternative with each. */
  static final class TooManySteps extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  final boolean lenient;
  final ResolvedRefs readers;
  final ResolvedRefs writers;
  final Sameness sameness;
  private final Map<JsonNode, Map<JsonNode, List<Finding>>> verdicts = new IdentityHashMap<>();
  private final Map<JsonNode, List<JsonNode>> byType = new IdentityHashMap<>();
  private final Map<JsonNode, Map<@Nullable String, Integer>> byName = new IdentityHashMap<>();
  private final Map<JsonNode, Integer> lastChosen = new IdentityHashMap<>();
  private @Nullable JsonComparison reverse;
  private long stepsLeft;

  JsonComparison(ResolvedRefs readers, ResolvedRefs writers, boolean lenient) {
    this.readers = readers;
    this.writers = writers;
    this.lenient = lenient;
    this.stepsLeft = BASE_STEPS + 3L * (readers.size() + writers.size());
    this.sameness = new Sameness(readers, writers, stepsLeft);
  }

  /** With the roles swapped, for {@code not}. */
  JsonComparison reverse() {
    if (reverse == null) {
      reverse = new JsonComparison(writers, readers, false);
      reverse.reverse = lenient ? null : this;
    }
    return reverse;
  }

  /** A missing node stands for the schema that accepts everything. */
  List<Finding> problems(JsonNode reader, JsonNode writer, SchemaLocation fullPath) {
    step();
    SchemaLocation path = fullPath.shortened();
    if (writer.equals(BooleanNode.FALSE)
        || (reader.isEmpty() && !reader.equals(BooleanNode.FALSE))) {
      return List.of();
    }
    if (reader.equals(BooleanNode.FALSE)) {
      return List.of(path.finding(Code.TYPE_CHANGED, "the reader accepts nothing here"));
    }
    Map<JsonNode, List<Finding>> known =
        verdicts.computeIfAbsent(reader, unused -> new IdentityHashMap<>(1));
    // A pair that is met again within itself adds no problem of its own.
    List<Finding> earlier = known.putIfAbsent(writer, List.of());
    if (earlier != null) {
      return earlier;
    }
    // Many places may refer to one wide type, which is then compared only once.
    JsonNode read = meant(readers, reader);
    JsonNode written = meant(writers, writer);
    List<Finding> found =
        read == reader && written == writer
            ? compare(reader, writer, path)
            : problems(read, written, path);
    // The rules refuse what they cannot decide, which must not go for a part that has not changed.
    if (!found.isEmpty() && sameness.of(reader, writer)) {
      found = List.of();
    }
    known.put(writer, found);
    return found;
  }

  private void step() {
    if (--stepsLeft < 0) {
      throw new TooManySteps();
    }
  }

  /** What a mere reference names, or else the schema itself. */
  private static JsonNode meant(ResolvedRefs references, JsonNode schema) {
    JsonNode target = references.target(schema);
    return target != null && schema.has("$ref") && saysOneThing(schema) ? target : schema;
  }

  private static boolean saysOneThing(JsonNode schema) {
    return SchemaKeywords.assertions(schema).size() == 1;
  }

  private List<Finding> compare(JsonNode reader, JsonNode writer, SchemaLocation path) {
    List<Finding> problems =
        new ArrayList<>(
            inAnyCase(writer, w -> new KeywordComparison(this, reader, w, path).problems()));
    for (JsonNode part : parts(readers, reader).toList()) {
      List<Finding> found = problems(part, writer, path);
      if (!found.isEmpty() && parts(writers, writer).noneMatch(own -> sameness.of(part, own))) {
        problems.addAll(found);
      }
    }
    for (String union : SchemaKeywords.UNIONS) {
      if (reader.has(union) && !sameness.ofKeyword(union, reader, writer)) {
        problems.addAll(inAnyCase(writer, w -> alternatives(reader.get(union), union, w, path)));
      }
    }
    if (reader.has("oneOf")
        && writer.path("anyOf").size() > 1
        && !writer.has("oneOf")
        && mayOverlap(writer.get("anyOf"))
        && !keepsUnion(reader.get("oneOf"), writer, path)) {
      problems.add(
          path.finding(
              Code.CONSTRAINT_TIGHTENED,
              "anyOf became oneOf, which refuses a value that matches two alternatives"));
    }
    // References that share a target would repeat its problems exponentially often.
    return problems.stream().distinct().limit(MAX_PROBLEMS).toList();
  }

  /** Whether the writer's {@code anyOf} lives on whole within one of these alternatives. */
  private boolean keepsUnion(JsonNode choices, JsonNode writer, SchemaLocation path) {
    return choices
        .valueStream()
        .filter(choice -> SchemaKeywords.UNIONS.stream().anyMatch(meant(readers, choice)::has))
        .anyMatch(choice -> problems(choice, writer, path).isEmpty());
  }

  private boolean mayOverlap(JsonNode alternatives) {
    List<String> types =
        alternatives
            .valueStream()
            .flatMap(
                one ->
                    SchemaKeywords.types(Objects.requireNonNullElse(writers.target(one), one))
                        .stream())
            .toList();
    return Set.copyOf(types).size() < types.size();
  }

  private List<Finding> alternatives(
      JsonNode choices, String union, JsonNode writer, SchemaLocation path) {
    // Versions mostly keep their names or their order, so the search begins where those point.
    int likeliest =
        byName
            .computeIfAbsent(choices, JsonComparison::positions)
            .getOrDefault(writers.name(writer), lastChosen.getOrDefault(choices, 0));
    for (int i = 0; i < choices.size(); i++) {
      int at = (likeliest + i) % choices.size();
      if (problems(choices.get(at), writer, path).isEmpty()) {
        lastChosen.put(choices, at);
        return List.of();
      }
    }
    List<Finding> closest = new ArrayList<>();
    for (JsonNode choice : choices) {
      problems(choice, writer, path).stream()
          .filter(problem -> !path.has(problem))
          .limit(MAX_PROBLEMS - closest.size())
          .forEach(closest::add);
    }
    closest.add(
        0,
        path.finding(
            Code.TYPE_CHANGED,
            "no alternative of the reader's %s accepts all that the writer allows"
                .formatted(union)));
    return closest;
  }

  private static Map<@Nullable String, Integer> positions(JsonNode choices) {
    Map<@Nullable String, Integer> positions = new HashMap<>();
    for (int i = 0; i < choices.size(); i++) {
      positions.put(choices.get(i).path("$ref").asText(), i);
    }
    return positions;
  }

  private List<Finding> inAnyCase(JsonNode writer, Function<JsonNode, List<Finding>> test) {
    return inAnyCase(writer, test, new IdentityHashMap<>());
  }

  /**
   * A writer passes if it does as it stands, or one of its parts does, or each alternative does.
   */
  private List<Finding> inAnyCase(
      JsonNode writer, Function<JsonNode, List<Finding>> test, Map<JsonNode, List<Finding>> known) {
    List<Finding> earlier =
        writer.equals(BooleanNode.FALSE) ? List.of() : known.putIfAbsent(writer, List.of());
    if (earlier != null) {
      return earlier;
    }
    step();
    List<List<JsonNode>> ways = new ArrayList<>();
    parts(writers, writer).forEach(part -> ways.add(List.of(part)));
    SchemaKeywords.UNIONS.stream()
        .filter(writer::has)
        .forEach(union -> ways.add(writer.get(union).valueStream().toList()));
    if (writer.path("type").size() > 1) {
      ways.add(byType.computeIfAbsent(writer, JsonComparison::oneForEachType));
    }
    // What a bare reference or union fails to say itself explains nothing.
    boolean isBare = !writer.has("type") && !writer.has("properties");
    boolean isItsWay =
        isBare
            && ways.size() == 1
            && saysOneThing(writer)
            && (writer.has("$ref") || writers.target(writer) == null);
    List<Finding> problems = isItsWay ? List.of() : test.apply(writer);
    for (int i = 0; i < ways.size() && (isItsWay || !problems.isEmpty()); i++) {
      List<Finding> found =
          ways.get(i).stream()
              .flatMap(part -> inAnyCase(part, test, known).stream())
              .distinct()
              .toList();
      problems = found.isEmpty() || (isBare && i == 0) ? found : problems;
    }
    known.put(writer, problems);
    return problems;
  }

  private static List<JsonNode> oneForEachType(JsonNode schema) {
    return schema
        .get("type")
        .valueStream()
        .map(
            type ->
                JsonNodeFactory.instance
                    .objectNode()
                    .<ObjectNode>setAll((ObjectNode) schema)
                    .<JsonNode>set("type", type))
        .toList();
  }

  /**
   * What stands in for an {@code unevaluated} keyword where parts of its schema evaluate something.
   * Several may be alternatives, so they are left to be compared each by itself.
   */
  static JsonNode evaluating(List<JsonNode> parts, JsonNode unevaluated) {
    return parts.isEmpty()
        ? unevaluated
        : parts.size() == 1 ? parts.get(0) : MissingNode.getInstance();
  }

  /** The schemas that a value must match as well. */
  private static Stream<JsonNode> parts(ResolvedRefs references, JsonNode schema) {
    return Stream.concat(
        Stream.ofNullable(references.target(schema)), schema.path("allOf").valueStream());
  }
}
