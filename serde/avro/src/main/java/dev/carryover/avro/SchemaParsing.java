package dev.carryover.avro;

import dev.carryover.registry.limits.SchemaLimits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.NameValidator;
import org.apache.avro.ParseContext;
import org.apache.avro.Schema;
import org.apache.avro.util.SchemaResolver.ResolvingVisitor;
import org.apache.avro.util.Schemas;

/**
 * One run of Avro's parser, within the limits. Names and defaults are not validated, since
 * registries hold schemas that older Avro accepted.
 */
final class SchemaParsing extends ParseContext {
  private final ResolvingVisitor resolver = new ResolvingVisitor(this::getNamedSchema);
  private final List<Schema> defined = new ArrayList<>();

  SchemaParsing(Collection<Schema> known) {
    super(NameValidator.NO_VALIDATION);
    known.forEach(super::put);
  }

  Schema parse(String text) {
    return new Schema.Parser(this).setValidateDefaults(false).parse(text);
  }

  /** The named types that the parsed text spells out. */
  List<Schema> defined() {
    return defined.stream().map(resolver::getResolved).toList();
  }

  @Override
  public void put(Schema type) {
    SchemaLimits.checkName(type.getFullName());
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
    SchemaLimits.checkDepth(holders(Stream.of(schema)), SchemaParsing::parts);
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
    List<Schema> branches = Pairing.branches(type);
    SchemaLimits.checkAlternatives(branches.size());
    return branches.stream();
  }

  private static List<Schema> holders(Stream<Schema> types) {
    return types
        .flatMap(SchemaParsing::branches)
        .filter(
            type ->
                switch (type.getType()) {
                  case RECORD, ARRAY, MAP -> true;
                  default -> false;
                })
        .toList();
  }
}
