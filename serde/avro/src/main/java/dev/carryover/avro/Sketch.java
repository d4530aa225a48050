package dev.carryover.avro;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/** A schema that can still change, which Avro's cannot. */
final class Sketch {
  /** Gives the kind, name, doc and properties. */
  final Schema model;

  /** A record's field types, a union's branches, or the one type in a list or map. */
  final List<Sketch> parts = new ArrayList<>();

  final List<Field> fields = new ArrayList<>();
  private final List<String> symbols = new ArrayList<>();
  private @Nullable String fallback;
  private @Nullable Schema built;

  Sketch(Schema model) {
    this.model = model;
    if (model.getType() == Schema.Type.ENUM) {
      addSymbols(model);
    }
  }

  static Sketch union(List<Sketch> branches) {
    Sketch union = new Sketch(Schema.createUnion());
    union.parts.addAll(branches);
    return union;
  }

  static List<Schema> models(List<Sketch> sketches) {
    return sketches.stream().map(sketch -> sketch.model).toList();
  }

  List<Sketch> branches() {
    return model.isUnion() ? parts : List.of(this);
  }

  void add(Field field, Sketch type) {
    fields.add(field);
    parts.add(type);
  }

  int indexOf(String fieldName) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name().equals(fieldName)) {
        return i;
      }
    }
    return -1;
  }

  /** Tells whether any was new. */
  boolean addSymbols(Schema other) {
    Set<String> known = Set.copyOf(symbols);
    other.getEnumSymbols().stream().filter(symbol -> !known.contains(symbol)).forEach(symbols::add);
    boolean added = symbols.size() > known.size();
    if (added && fallback == null) {
      fallback = other.getEnumDefault();
    }
    return added;
  }

  /**
   * Removes the fields at these dotted paths that have no default, and tells whether any had none.
   */
  boolean removeUnlessDefaulted(Set<String> paths) {
    boolean removed = false;
    for (int i = parts.size() - 1; i >= 0 && !paths.isEmpty(); i--) {
      Field field = fields.isEmpty() ? null : fields.get(i);
      if (field != null && paths.contains(field.name()) && Defaults.bytes(field) == null) {
        fields.remove(i);
        parts.remove(i);
        removed = true;
      } else {
        removed |=
            parts
                .get(i)
                .removeUnlessDefaulted(field == null ? paths : Cargo.below(paths, field.name()));
      }
    }
    return removed;
  }

  Schema build() {
    if (built != null) {
      return built;
    }
    if (model.getType() == Schema.Type.RECORD) {
      Schema record = Rebuilt.recordLike(model);
      built = record;
      List<Field> copies = new ArrayList<>();
      fields.forEach(
          field -> copies.add(Defaults.retyped(field, parts.get(copies.size()).build())));
      record.setFields(copies);
      return record;
    }
    built =
        switch (model.getType()) {
          case ENUM -> Rebuilt.enumLike(model, symbols, fallback);
          case UNION -> Schema.createUnion(parts.stream().map(Sketch::build).toList());
          case ARRAY -> Rebuilt.withProperties(Schema.createArray(parts.get(0).build()), model);
          case MAP -> Rebuilt.withProperties(Schema.createMap(parts.get(0).build()), model);
          default -> model;
        };
    return built;
  }
}
