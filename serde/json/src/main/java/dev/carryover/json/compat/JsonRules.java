package dev.carryover.json.compat;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.JsonTextWriter;
import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Body;
import java.util.ArrayList;
import java.util.List;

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
    DocumentWriter out = new JsonTextWriter(parsed);
    out.tree(IndexedDocument.of(schema.text()).tree(IndexedDocument.ROOT), normalize);
    return new String(out.finish(Body.START), UTF_8);
  }

  @Override
  public List<Finding> incompatibilities(SchemaRules.Source reader, SchemaRules.Source writer) {
    return compare(reader, writer, false);
  }

  @Override
  public List<Finding> lenientIncompatibilities(
      SchemaRules.Source reader, SchemaRules.Source writer) {
    return compare(reader, writer, true);
  }

  private static List<Finding> compare(
      SchemaRules.Source reader, SchemaRules.Source writer, boolean lenient) {
    ResolvedRefs readers = new ResolvedRefs(reader.text(), reader.referenced());
    ResolvedRefs writers = new ResolvedRefs(writer.text(), writer.referenced());
    JsonComparison comparison = new JsonComparison(readers, writers, lenient);
    try {
      List<Finding> problems =
          new ArrayList<>(comparison.problems(readers.root, writers.root, SchemaLocation.TOP));
      if (problems.size() == JsonComparison.MAX_PROBLEMS) {
        problems.add(
            SchemaLocation.TOP.finding(Code.UNDECIDED, "any further causes are not listed"));
      }
      return List.copyOf(problems);
    } catch (JsonComparison.TooManySteps e) {
      return comparison.isSame(readers.root, writers.root)
          ? List.of()
          : List.of(
              SchemaLocation.TOP.finding(
                  Code.UNDECIDED, "undecided: comparing the alternatives takes too many steps"));
    }
  }
}
