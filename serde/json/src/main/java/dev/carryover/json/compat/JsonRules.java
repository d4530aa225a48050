package dev.carryover.json.compat;

import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.syntax.JsonTextWriter;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.IntFunction;

/** What a registry must know about JSON Schema. */
public final class JsonRules implements SchemaRules {

  @Override
  public String type() {
    return JsonSchema.TYPE;
  }

  @Override
  public String canonical(SchemaRules.Source schema, boolean normalize) {
    JsonSchema parsed =
        new JsonSchema(new SchemaText(JsonSchema.TYPE, schema.text()), schema.referenced(), null);
    parsed.validator();
    return JsonTextWriter.print(parsed.references().root, normalize, parsed);
  }

  @Override
  public List<Finding> incompatibilities(SchemaRules.Source reader, SchemaRules.Source writer) {
    return compare(parse(reader), parse(writer), false);
  }

  @Override
  public List<Finding> lenientIncompatibilities(
      SchemaRules.Source reader, SchemaRules.Source writer) {
    return compare(parse(reader), parse(writer), true);
  }

  @Override
  public List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    return JsonWarnings.of(schema.text(), parse(schema));
  }

  /** Whether a strict {@code BACKWARD} subject takes the reader's schema after the writer's. */
  public static boolean readsAllOf(JsonSchema reader, JsonSchema writer) {
    return compare(reader.references(), writer.references(), false).isEmpty();
  }

  private static ResolvedRefs parse(Source schema) {
    return ResolvedRefs.of(schema.text(), schema.referenced());
  }

  private static List<Finding> compare(
      ResolvedRefs readers, ResolvedRefs writers, boolean lenient) {
    JsonComparison comparison = new JsonComparison(readers, writers, lenient);
    if (comparison.sameness.of(readers.root, writers.root)) {
      return List.of();
    }
    try {
      List<Finding> problems =
          new ArrayList<>(comparison.problems(readers.root, writers.root, SchemaLocation.TOP));
      if (problems.size() == JsonComparison.MAX_PROBLEMS) {
        problems.add(
            SchemaLocation.TOP.finding(Code.UNDECIDED, "any further causes are not listed"));
      }
      return List.copyOf(problems);
    } catch (JsonComparison.TooManySteps e) {
      return List.of(
          SchemaLocation.TOP.finding(
              Code.UNDECIDED, "undecided: comparing the alternatives takes too many steps"));
    }
  }
}
