package dev.carryover.avro.merge;

import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaCopies;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.jspecify.annotations.Nullable;

/** A schema that can still change, which Avro's cannot. */
final class MutableSchema {
  /** Gives the kind, name, doc and properties. */
  final Schema model;

  /** A record's field types, a union's branches, or the one type in a list or map. */
  final List<MutableSchema> parts = new ArrayList<>();

  final List<Field> fields = new ArrayList<>();

  /** The fields that the value's own type fills, under each name that it knows them by. */
  final Map<String, String> supplied = new HashMap<>();

  /** Whether this named type is used in more than one place. */
  boolean shared;

  private final List<String> symbols = new ArrayList<>();
  private @Nullable String fallback;
  private @Nullable Schema built;

  MutableSchema(Schema model) {
    this.model = model;
    if (model.getType() == Schema.Type.ENUM) {
      addSymbols(model);
    }
  }

  static MutableSchema union(List<MutableSchema> branches) {
    MutableSchema union = new MutableSchema(Schema.createUnion());
    union.parts.addAll(branches);
    return union;
  }

  static List<Schema> models(List<MutableSchema> types) {
    return types.stream().map(type -> type.model).toList();
  }

  List<MutableSchema> branches() {
    return model.isUnion() ? parts : List.of(this);
  }

  void add(Field field, MutableSchema type) {
    fields.add(field);
    parts.add(type);
  }

  void supply(int index, Field member) {
    String name = fields.get(index).name();
    supplied.put(name, name);
    supplied.putIfAbsent(member.name(), name);
    member.aliases().forEach(alias -> supplied.putIfAbsent(alias, name));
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

  /** Lets the field be null by default if it would otherwise need a value, and tells if it did. */
  boolean makeOptional(int index) {
    Field field = fields.get(index);
    if (supplied.containsKey(field.name()) || FieldDefaults.bytes(field) != null) {
      return false;
    }
    List<MutableSchema> branches =
        new ArrayList<>(List.of(new MutableSchema(Schema.create(Schema.Type.NULL))));
    parts.get(index).branches().stream()
        .filter(branch -> branch.model.getType() != Schema.Type.NULL)
        .forEach(branches::add);
    parts.set(index, union(branches));
    fields.set(index, FieldDefaults.nullByDefault(field));
    return true;
  }

  /**
   * Does without the fields at these dotted paths that have no default, and tells if there were
   * any.
   *
   * @param othersKeep whether other records may still have them, so that they must stay, as
   *     optional
   */
  boolean doWithout(Set<String> paths, boolean othersKeep) {
    boolean changed = false;
    for (int i = parts.size() - 1; i >= 0 && !paths.isEmpty(); i--) {
      Field field = fields.isEmpty() ? null : fields.get(i);
      if (field == null || !paths.contains(field.name())) {
        changed |=
            parts
                .get(i)
                .doWithout(
                    field == null ? paths : Names.below(paths, field.name()),
                    othersKeep || parts.get(i).shared);
      } else if (othersKeep || supplied.containsKey(field.name())) {
        changed |= makeOptional(i);
      } else if (FieldDefaults.bytes(field) == null) {
        fields.remove(i);
        parts.remove(i);
        changed = true;
      }
    }
    return changed;
  }

  Schema build() {
    if (built != null) {
      return built;
    }
    if (model.getType() == Schema.Type.RECORD) {
      Schema record = SchemaCopies.recordLike(model, model.getNamespace());
      built = record;
      List<Field> copies = new ArrayList<>();
      Set<String> names = new HashSet<>();
      fields.forEach(field -> names.add(field.name()));
      // Avro renames by alias before it reads, so an alias that another field has would clash.
      fields.forEach(
          field ->
              copies.add(
                  FieldDefaults.retyped(field, parts.get(copies.size()).build(), names::add)));
      record.setFields(copies);
      return record;
    }
    built =
        switch (model.getType()) {
          case ENUM -> SchemaCopies.enumLike(model, model.getNamespace(), symbols, fallback);
          case UNION -> Schema.createUnion(parts.stream().map(MutableSchema::build).toList());
          case ARRAY ->
              SchemaCopies.withProperties(Schema.createArray(parts.get(0).build()), model);
          case MAP -> SchemaCopies.withProperties(Schema.createMap(parts.get(0).build()), model);
          default -> model;
        };
    return built;
  }
}
