package dev.carryover.json.bind;

import static dev.carryover.codegen.Expr.constant;

import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.EncodedKey;
import dev.carryover.json.syntax.IndexedDocument;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The code that calls all of a type's getters. Each such call is slow unless it is generated. */
final class GeneratedAccess {
  /** Puts each member's value in the array, and then what the place holds. */
  interface Values {
    void collect(Object record, @Nullable Object[] values);
  }

  /** Writes the members of a record that was not read. */
  interface FreshMembers {
    void write(JsonWriteContext context, DocumentWriter out, Object record);
  }

  private static final Var CONTEXT = new Var(JsonWriteContext.class);
  private static final Var OUT = new Var(DocumentWriter.class);
  private static final Var RECORD = new Var(Object.class);
  private static final Var VALUES = new Var(Object[].class);
  private static final Var VALUE = new Var(Object.class);
  private static final MethodHandle STORE = MethodHandles.arrayElementSetter(Object[].class);

  private GeneratedAccess() {}

  static Values values(JsonObjectCodec codec) {
    FieldSteps steps = new FieldSteps();
    for (BoundProperty property : codec.properties()) {
      steps.add(property.name(), store(property.index(), property.getter()));
    }
    MethodHandle place = codec.type.place();
    if (place != null) {
      steps.add("", store(codec.properties().size(), place));
    }
    return implement(Values.class, codec, List.of(RECORD, VALUES), steps);
  }

  private static Expr store(int index, MethodHandle getter) {
    return Expr.invoke(
        STORE, List.of(VALUES, constant(index), Expr.invoke(getter, List.of(RECORD))));
  }

  static FreshMembers freshMembers(JsonObjectCodec codec, PropertyTable table) {
    FieldSteps steps = new FieldSteps();
    for (PropertyName name : table.names) {
      Expr get = VALUE.set(Expr.invoke(name.property.getter(), List.of(RECORD)));
      Expr key =
          Expr.sequence(
              table.outline.admits(name.text) ? Expr.NOTHING : CONTEXT.call("noteRefused"),
              OUT.call("encodedKey", constant(name.key, EncodedKey.class)));
      Expr nil = Expr.sequence(key, OUT.call("nil"));
      Expr inKey = table.isNeedlessNull(name, true) ? Expr.NOTHING : nil;
      Expr inValue = table.isNeedlessNull(name, false) ? Expr.NOTHING : nil;
      Expr whenNull = inKey == inValue ? inKey : Expr.when(CONTEXT.call("isKey"), inKey, inValue);
      steps.add(
          name.property.name(),
          Expr.sequence(get, Expr.when(VALUE, Expr.sequence(key, writeValue(name)), whenNull)));
    }
    return implement(FreshMembers.class, codec, List.of(CONTEXT, OUT, RECORD), steps);
  }

  private static Expr writeValue(PropertyName name) {
    if (name.codec instanceof JsonScalarCodec scalar) {
      return constant(scalar.writer(), BiConsumer.class).call("accept", OUT, VALUE);
    }
    Expr outline = constant(name.outline, SchemaOutline.class);
    return constant(name.codec, JsonCodec.class)
        .call("write", CONTEXT, VALUE, constant(IndexedDocument.NONE), outline)
        .as(void.class);
  }

  private static <T> T implement(
      Class<T> type, JsonObjectCodec codec, List<Var> parameters, FieldSteps steps) {
    return Emitter.implement(
        MethodHandles.lookup(), type, codec.type.name(), parameters, steps.split(parameters));
  }
}
