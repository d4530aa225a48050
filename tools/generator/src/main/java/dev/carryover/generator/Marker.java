package dev.carryover.generator;

import dev.carryover.Alias;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An annotation in generated code.
 *
 * @param arguments each is an {@code Integer}, a {@code String}, a list of those, or an enum
 *     constant
 */
record Marker(Class<? extends Annotation> type, List<Map.Entry<String, Object>> arguments) {
  static Marker of(Class<? extends Annotation> type, Object value) {
    return new Marker(type, List.of(Map.entry("value", value)));
  }

  /** What a member or a constant needs in order to pair with its part of the schema. */
  static List<Marker> pairing(
      @Nullable Integer number, String name, String identifier, List<String> aliases) {
    List<Marker> markers = new ArrayList<>();
    if (number != null) {
      markers.add(of(Tag.class, number));
    }
    if (!name.equals(identifier)) {
      markers.add(of(SchemaName.class, name));
    }
    if (!aliases.isEmpty()) {
      markers.add(of(Alias.class, aliases.size() == 1 ? aliases.get(0) : aliases));
    }
    return markers;
  }
}
