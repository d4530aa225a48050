package dev.carryover.json.compat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.ResolvedRefs;
import dev.carryover.json.schema.SchemaKeywords;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Whether two schemas say the same but for annotations, down to what their references lead to. */
final class Sameness {
  /** By identity, since equal schemas may resolve their references differently. */
  private record Pair(JsonNode reader, JsonNode writer) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Pair that && reader == that.reader && writer == that.writer;
    }

    @Override
    public int hashCode() {
      return 31 * System.identityHashCode(reader) + System.identityHashCode(writer);
    }
  }

  private final ResolvedRefs readers;
  private final ResolvedRefs writers;

  /** The verdicts on what references name, which may be met many times, or within themselves. */
  private final Map<Pair, Boolean> targets = new HashMap<>();

  /** The targets that count as the same unless the present question finds a difference. */
  private final List<Pair> assumed = new ArrayList<>();

  private long stepsLeft;

  /** Once it has taken that many steps, it finds nothing the same. */
  Sameness(ResolvedRefs readers, ResolvedRefs writers, long steps) {
    this.readers = readers;
    this.writers = writers;
    this.stepsLeft = steps;
  }

  boolean of(JsonNode reader, JsonNode writer) {
    return settle(schemas(reader, writer));
  }

  boolean ofKeyword(String keyword, JsonNode reader, JsonNode writer) {
    return settle(keyword(keyword, reader.path(keyword), writer.path(keyword)));
  }

  private boolean settle(boolean same) {
    if (!same) {
      assumed.forEach(pair -> targets.remove(pair, true));
    }
    assumed.clear();
    return same;
  }

  private boolean keyword(String keyword, JsonNode read, JsonNode written) {
    if (SchemaKeywords.WITH_NAMED_SCHEMAS.contains(keyword) && read.isObject()) {
      for (Map.Entry<String, JsonNode> named : read.properties()) {
        if (!schemas(named.getValue(), written.path(named.getKey()))) {
          return false;
        }
      }
      return written.isObject() && read.size() == written.size();
    }
    return SchemaKeywords.WITH_SCHEMAS.contains(keyword)
        ? schemas(read, written)
        : read.equals(written);
  }

  /** Compares two schemas, or two lists of them. */
  private boolean schemas(JsonNode reader, JsonNode writer) {
    if (--stepsLeft < 0 || reader.getNodeType() != writer.getNodeType()) {
      return false;
    }
    if (reader.isValueNode()) {
      return reader.equals(writer);
    }
    if (reader.isArray()) {
      boolean same = reader.size() == writer.size();
      for (int i = 0; same && i < reader.size(); i++) {
        same = schemas(reader.get(i), writer.get(i));
      }
      return same;
    }
    List<String> keywords = SchemaKeywords.assertions(reader);
    if (keywords.size() != SchemaKeywords.assertions(writer).size()) {
      return false;
    }
    for (String keyword : keywords) {
      if (!writer.has(keyword)
          || (!keyword.equals("$ref")
              && !keyword(keyword, reader.get(keyword), writer.get(keyword)))) {
        return false;
      }
    }
    JsonNode read = readers.target(reader);
    JsonNode written = writers.target(writer);
    return (read == null || written == null) ? read == written : targets(new Pair(read, written));
  }

  private boolean targets(Pair pair) {
    Boolean known = targets.putIfAbsent(pair, true);
    if (known != null) {
      return known;
    }
    assumed.add(pair);
    boolean same = schemas(pair.reader, pair.writer);
    targets.put(pair, same);
    return same;
  }
}
