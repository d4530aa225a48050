package dev.carryover.avro.schema;

import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.support.Shared;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.ParseContext;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.avro.util.SchemaResolver.ResolvingVisitor;
import org.apache.avro.util.Schemas;

/**
 * One run of Avro's parser, within the limits. Names and defaults are not validated, since
 * registries hold schemas that older Avro accepted.
 */
public final class AvroSchemaParser extends ParseContext {
  private static final Shared<Schema> PARSED = new Shared<>();

  private final ResolvingVisitor resolver = new ResolvingVisitor(this::getNamedSchema);
  private final List<Schema> defined = new ArrayList<>();

  AvroSchemaParser(Collection<Schema> known) {
    super(NameValidator.NO_VALIDATION);
    known.forEach(super::put);
  }

  public Schema parse(String text) {
    return new Schema.Parser(this).setValidateDefaults(false).parse(text);
  }

  /** The named types that the parsed text spells out. */
  List<Schema> defined() {
    return defined.stream().map(resolver::getResolved).toList();
  }

  @Override
  public void put(Schema type) {
    SchemaLimits.checkName(type.getFullName());
    if (type.getType() == Schema.Type.ENUM && type.hasEnumSymbol(null)) {
      throw new SchemaParseException("A symbol of " + type.getFullName() + " is not a text");
    }
    super.put(type);
    defined.add(type);
  }

  /** Avro's own walks anew from each named type, which takes quadratic time. One walk will do. */
  @Override
  public Schema resolve(Schema parsed) {
    // Announced first, a type needs no walk of its own where it is used before it stands.
    for (Schema type : typesByName().values()) {
      if (type.getType() == Schema.Type.RECORD) {
        resolver.visitNonTerminal(type);
      } else {
        resolver.visitTerminal(type);
      }
    }
    Schemas.visit(parsed, resolver);
    Schema schema = resolver.getResolved(parsed);
    SchemaLimits.checkDepth(holders(Stream.of(schema)), AvroSchemaParser::parts);
    return schema;
  }

  private static List<Schema> parts(Schema holder) {
    return holders(
        switch (holder.getType()) {
          case ARRAY -> Stream.of(holder.getElementType());
          case MAP -> Stream.of(holder.getValueType());
          default -> holder.getFields().stream().map(Schema.Field::schema);
        });
  }

  private static Stream<Schema> branches(Schema type) {
    List<Schema> branches = SchemaTypes.branches(type);
    SchemaLimits.checkAlternatives(branches.size());
    return branches.stream();
  }

  private static List<Schema> holders(Stream<Schema> types) {
    return types
        .flatMap(AvroSchemaParser::branches)
        .filter(
            type ->
                switch (type.getType()) {
                  case RECORD, ARRAY, MAP -> true;
                  default -> false;
                })
        .toList();
  }

  /**
   * Parses a schema. A type that several references share is one object in the result.
   *
   * @param referenced dependencies first, as {@code SchemaRegistry.referenced} gives them
   */
  public static Schema parse(String text, Map<String, SchemaText> referenced) {
    SchemaLimits.checkSize(text, referenced);
    Schema schema = new AvroSchemaParser(namedTypes(referenced)).parse(text);
    // Printing spells each named type out once, whichever reference brought it.
    return referenced.isEmpty() ? schema : new AvroSchemaParser(List.of()).parse(schema.toString());
  }

  /** The same, with one object for equal texts, so that serdes can share what they compile. */
  public static Schema shared(String text, Map<String, SchemaText> referenced) {
    SchemaLimits.checkSize(text, referenced);
    List<Object> key = new ArrayList<>(List.of(Shared.digest(text)));
    referenced.forEach(
        (name, each) -> key.add(List.of(name, Shared.digest(each.text()), each.references())));
    LogicalTypes.getCustomRegisteredTypes().values().forEach(each -> key.add(Shared.same(each)));
    return PARSED.get(key, () -> parse(text, referenced));
  }

  /** Each reference gets its own parser, because two of them may spell out the same type. */
  static Collection<Schema> namedTypes(Map<String, SchemaText> referenced) {
    Map<String, Collection<Schema>> typesByReference = new HashMap<>();
    Map<String, Schema> all = new HashMap<>();
    referenced.forEach(
        (name, schema) -> {
          Map<String, Schema> visible = new HashMap<>();
          for (SchemaText.Reference reference : schema.references()) {
            define(typesByReference.getOrDefault(reference.name(), List.of()), visible);
          }
          AvroSchemaParser parsing = new AvroSchemaParser(visible.values());
          parsing.parse(schema.text());
          define(parsing.defined(), visible);
          define(parsing.defined(), all);
          typesByReference.put(name, visible.values());
        });
    return all.values();
  }

  private static void define(Collection<Schema> types, Map<String, Schema> byName) {
    for (Schema type : types) {
      Schema earlier = byName.putIfAbsent(type.getFullName(), type);
      if (earlier != null && !earlier.equals(type)) {
        throw new SchemaParseException(
            "Two references define " + type.getFullName() + " differently");
      }
    }
  }
}
