package dev.carryover.schema;

import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.StructView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a format makes its {@link SchemaView} with. Each named type is made once, for the identity
 * of its definition in the format's own model. A record's fields wait in a queue, so that it can
 * hold itself and a long chain of records needs no deep stack.
 */
public final class ViewBuilder {
  private final IdentityHashMap<Object, NamedView> byDefinition = new IdentityHashMap<>();
  private final List<NamedView> all = new ArrayList<>();
  private final Queue<Runnable> pending = new ArrayDeque<>();
  private final List<FieldView> top = new ArrayList<>();

  /** For a type without fields. */
  public NamedView named(Object definition, Supplier<NamedView> make) {
    NamedView known = byDefinition.get(definition);
    if (known == null) {
      known = make.get();
      byDefinition.put(definition, known);
      all.add(known);
    }
    return known;
  }

  /** For a record that admits only its own fields. */
  public StructView struct(
      Object definition, Supplier<Declaration> declaration, Supplier<List<FieldView>> fields) {
    return struct(definition, declaration, fields, () -> null);
  }

  public StructView struct(
      Object definition,
      Supplier<Declaration> declaration,
      Supplier<List<FieldView>> fields,
      Supplier<@Nullable TypeView> others) {
    return (StructView)
        named(
            definition,
            () -> {
              var struct = new StructView(declaration.get());
              pending.add(() -> struct.define(fields.get(), others.get()));
              return struct;
            });
  }

  /** For a record that is {@linkplain StructView#isUnion a choice among its fields}. */
  public StructView union(
      Object definition, Supplier<Declaration> declaration, Supplier<List<FieldView>> fields) {
    StructView union = struct(definition, declaration, fields);
    union.isUnion = true;
    return union;
  }

  /** The view of a schema that is one type, whose attributes are as a field's would be. */
  public SchemaView ofType(
      TypeView root, Map<String, @Nullable String> attributes, boolean isStructural) {
    addToTop("#", root, attributes);
    StructView level = finish(Map.of());
    return new SchemaView(root, List.copyOf(all), List.copyOf(all), level, isStructural);
  }

  /** Adds a type to the top level of a file, under the keyword that declares it. */
  public void addToTop(String keyword, NamedView type) {
    addToTop(type.spelling(), type, Map.of(FieldView.TYPE, keyword));
  }

  /** The view of a file of several types. */
  public SchemaView ofFile(List<NamedView> declared, Map<String, @Nullable String> attributes) {
    StructView level = finish(attributes);
    return new SchemaView(null, List.copyOf(declared), List.copyOf(all), level, false);
  }

  private void addToTop(String name, TypeView type, Map<String, @Nullable String> attributes) {
    top.add(new FieldView(name, null, List.of(), null, type, true, false, null, null, attributes));
  }

  private StructView finish(Map<String, @Nullable String> attributes) {
    while (!pending.isEmpty()) {
      pending.remove().run();
    }
    var level = new StructView(new Declaration("", "", "", List.of(), null, attributes));
    level.define(top, null);
    return level;
  }
}
