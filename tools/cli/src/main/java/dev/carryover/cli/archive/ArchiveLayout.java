package dev.carryover.cli.archive;

import dev.carryover.avro.merge.AvroSchemas;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.SchemaText;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/**
 * The one schema of an archive. Keys and values are merged together, since a file defines each name
 * once. A version that the merge cannot hold exactly is kept apart, in a branch of its own.
 *
 * @param versions those given, each with its branch if its bodies need no change
 * @param apart the positions of the versions that are not in the merge
 */
record ArchiveLayout(Schema schema, List<Manifest.Version> versions, Set<Integer> apart) {
  private static final Schema NULL = Schema.create(Schema.Type.NULL);
  private static final Schema NOTHING = Schema.createUnion(NULL);

  /** The layout of entries whose keys and values are all bytes. */
  static final Schema RAW = ArchiveEntry.schema(NOTHING, NOTHING);

  /** Merges the versions, but for those at the positions given and any that it cannot. */
  static ArchiveLayout of(List<Manifest.Version> versions, Set<Integer> misfits) {
    // Registries hold names that older Avro accepted.
    NameValidator usual = Schema.getNameValidator();
    Schema.setNameValidator(NameValidator.NO_VALIDATION);
    try {
      return plan(versions, new TreeSet<>(misfits));
    } finally {
      Schema.setNameValidator(usual);
    }
  }

  private static ArchiveLayout plan(List<Manifest.Version> versions, Set<Integer> apart) {
    Map<Integer, Schema> schemas = new HashMap<>();
    Schema merged = RAW;
    // The newest leads, and gives the merge its names and its order.
    for (int i = versions.size() - 1; i >= 0; i--) {
      Schema schema = typeOf(versions.get(i));
      if (schema != null) {
        schemas.put(i, schema);
        Schema wider = apart.contains(i) ? null : merge(merged, schema, versions.get(i).key());
        if (wider == null) {
          apart.add(i);
        } else {
          merged = wider;
        }
      }
    }
    List<Schema> keys = new ArrayList<>(ArchiveEntry.union(merged, true).getTypes());
    List<Schema> values = new ArrayList<>(ArchiveEntry.union(merged, false).getTypes());
    List<Manifest.Version> placed = new ArrayList<>();
    for (int i = 0; i < versions.size(); i++) {
      List<Schema> branches = versions.get(i).key() ? keys : values;
      Schema schema = schemas.get(i);
      if (schema != null && apart.contains(i)) {
        schema = alone(schema, i);
        branches.add(schema);
      }
      int branch = branches.indexOf(schema);
      placed.add(versions.get(i).inBranch(branch < 0 ? null : branch));
    }
    return new ArchiveLayout(
        ArchiveEntry.schema(Schema.createUnion(keys), Schema.createUnion(values)), placed, apart);
  }

  /** Null if the version's bodies stay bytes: it is not Avro, or its type is {@code bytes}. */
  static @Nullable Schema typeOf(Manifest.Version version) {
    if (!version.schema().type().equals("AVRO")) {
      return null;
    }
    try {
      LoadedSchema loaded = version.loaded();
      Schema linked = parserFor(loaded.text(), loaded.referenced()).parse(loaded.text().text());
      // Printing spells each named type out once, whichever reference brought it.
      Schema schema = parse(linked.toString());
      return schema.getType() == Schema.Type.BYTES ? null : schema;
    } catch (RuntimeException invalid) {
      return null;
    }
  }

  private static Schema.Parser parserFor(SchemaText file, Map<String, SchemaText> referenced) {
    Map<String, Schema> known = new HashMap<>();
    for (SchemaText.Reference reference : file.references()) {
      SchemaText other = Objects.requireNonNull(referenced.get(reference.name()));
      Schema.Parser parser = parserFor(other, referenced);
      parser.parse(other.text());
      known.putAll(parser.getTypes());
    }
    var parser = new Schema.Parser(NameValidator.NO_VALIDATION);
    return parser.setValidateDefaults(false).addTypes(known.values());
  }

  private static Schema parse(String text) {
    return new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(text);
  }

  private static @Nullable Schema merge(Schema layout, Schema version, boolean isKey) {
    if (version.toString().contains(ArchiveEntry.NAMESPACE)) {
      return null;
    }
    List<Schema> branches = new ArrayList<>(List.of(NULL));
    (version.isUnion() ? version.getTypes() : List.of(version))
        .stream().filter(branch -> !branch.isNullable()).forEach(branches::add);
    Schema union = Schema.createUnion(branches);
    Schema entry = ArchiveEntry.schema(isKey ? union : NOTHING, isKey ? NOTHING : union);
    try {
      Schema merged = parse(AvroSchemas.merge(List.of(layout, entry)).toString());
      List<Schema> held = ArchiveEntry.union(merged, isKey).getTypes();
      return branches.stream().allMatch(branch -> keepsName(held, branch)) ? merged : null;
    } catch (RuntimeException unmergeable) {
      return null;
    }
  }

  /** Readers pair records by simple name, but a.Created must not be filed as a b.Created. */
  private static boolean keepsName(List<Schema> held, Schema type) {
    return type.getType() != Schema.Type.RECORD
        || held.stream()
            .filter(branch -> branch.getType() == Schema.Type.RECORD)
            .anyMatch(
                branch ->
                    branch.getFullName().equals(type.getFullName())
                        || branch.getAliases().contains(type.getFullName()));
  }

  /** A record with the same encoding as the schema, and names that nothing else has. */
  private static Schema alone(Schema schema, int position) {
    String space = ArchiveEntry.NAMESPACE + ".schema" + position;
    Schema.Field only = new Schema.Field("value", moved(schema, space, new HashMap<>()));
    return Schema.createRecord(
        "Schema" + position, null, ArchiveEntry.NAMESPACE, false, List.of(only));
  }

  private static Schema moved(Schema schema, String space, Map<String, Schema> named) {
    Schema copy = named.get(schema.getFullName());
    if (copy != null) {
      return copy;
    }
    String name = space + "." + schema.getFullName();
    copy =
        switch (schema.getType()) {
          case RECORD -> Schema.createRecord(name, schema.getDoc(), null, schema.isError());
          case ENUM ->
              Schema.createEnum(
                  name, schema.getDoc(), null, schema.getEnumSymbols(), schema.getEnumDefault());
          case FIXED -> Schema.createFixed(name, schema.getDoc(), null, schema.getFixedSize());
          case ARRAY -> Schema.createArray(moved(schema.getElementType(), space, named));
          case MAP -> Schema.createMap(moved(schema.getValueType(), space, named));
          case UNION ->
              Schema.createUnion(
                  schema.getTypes().stream().map(branch -> moved(branch, space, named)).toList());
          default -> Schema.create(schema.getType());
        };
    copy.addAllProps(schema);
    if (copy.getFullName().equals(name)) {
      named.put(schema.getFullName(), copy);
    }
    if (schema.getType() == Schema.Type.RECORD) {
      List<Schema.Field> fields = new ArrayList<>();
      for (Schema.Field field : schema.getFields()) {
        Schema type = moved(field.schema(), space, named);
        var byDefault = Accessor.defaultValue(field);
        fields.add(
            Accessor.createField(field.name(), type, field.doc(), byDefault, false, field.order()));
        fields.get(field.pos()).addAllProps(field);
      }
      copy.setFields(fields);
    }
    return copy;
  }
}
