package dev.carryover.generator;

import dev.carryover.Alias;
import dev.carryover.SchemaName;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names the generated types, both in source code and in the schemas that they derive. */
final class TypeNaming {
  private static final Pattern QUALIFIED = Pattern.compile("[\\w.]+\\.[A-Z]\\w*");

  private final SchemaView schema;
  private final String packageName;
  private final Identifiers identifiers = new Identifiers();
  private final Map<NamedView, String> declared = new HashMap<>();
  private final Map<String, Integer> usesOfSimpleName = new HashMap<>();

  /** Declared names go before made-up ones, and do not depend on which fields are kept. */
  TypeNaming(SchemaView schema, String packageName) {
    this.schema = schema;
    this.packageName = packageName;
    for (NamedView type :
        Stream.concat(schema.declared().stream(), schema.all().stream()).toList()) {
      Declaration declaration = type.declaration();
      String name = declaration.name();
      if (!(type instanceof FixedView) && !name.isEmpty() && !declared.containsKey(type)) {
        boolean hasPackage = schema.isStructural() && QUALIFIED.matcher(name).matches();
        String own = hasPackage ? Names.simple(name) : name;
        String longer = Names.simple(declaration.namespace()) + " " + name;
        declared.put(type, identifiers.claim(Identifiers.type(own), Identifiers.type(longer)));
        usesOfSimpleName.merge(FieldName.plain(Names.simple(name)), 1, Integer::sum);
      }
    }
  }

  /** The name of a type. One that the schema does not name is named after the field that has it. */
  String of(TypeView type, String owner, String field) {
    return type instanceof NamedView named
        ? declared.computeIfAbsent(named, any -> invent(owner, field))
        : invent(owner, field);
  }

  String invent(String owner, String field) {
    return identifiers.claim(Identifiers.type(field), Identifiers.type(owner + " " + field));
  }

  /** The annotations that tie a class to its type in the schema. */
  List<Marker> markers(Declaration declaration, String className, boolean isTop) {
    String name = declaration.fullName();
    if (name.isEmpty() || (schema.isStructural() && !isTop)) {
      return List.of();
    }
    String simple = Names.simple(name);
    // A derived file has all its types side by side, so two of one name must be told apart.
    boolean isShared =
        schema.root() == null && usesOfSimpleName.getOrDefault(FieldName.plain(simple), 0) > 1;
    if (isShared && !simple.equals(className)) {
      String space = declaration.namespace();
      return List.of(
          Marker.of(SchemaName.class, space.isEmpty() ? className : space + "." + className),
          Marker.of(Alias.class, name));
    }
    return Marker.pairing(null, name, packageName + "." + className, declaration.aliases());
  }
}
