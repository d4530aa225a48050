package dev.carryover.json.bind;

import static dev.carryover.codegen.Expr.constant;

import dev.carryover.bind.ObjectType;
import dev.carryover.codegen.Emitter;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import dev.carryover.json.bind.PropertyTable.Slot;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.EncodedKey;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The code that goes through a type's members. Once it is generated, their names are constants, and
 * getters, constructors and codecs are called directly.
 */
final class GeneratedCode {
  interface Reader {
    JsonOrigin read(DocumentReader in, DecodedDocument decoded);
  }

  /** See {@link JsonObjectCodec#valuesOf}. */
  interface Values {
    void collect(Object record, @Nullable Object[] memos, @Nullable Object[] values);
  }

  /** Writes the members of a record that was not read. */
  interface FreshMembers {
    void write(JsonWriteContext context, DocumentWriter out, Object record);
  }

  /** Of a schema that declares more properties, an object mostly has few. */
  private static final int MAX_EXPECTED_KEYS = 256;

  private static final Var IN = new Var(DocumentReader.class);
  private static final Var DECODED = new Var(DecodedDocument.class);
  private static final Var ORIGIN = new Var(JsonOrigin.class);
  private static final Var MEMOS = new Var(Object[].class);
  private static final Var CONTEXT = new Var(JsonWriteContext.class);
  private static final Var OUT = new Var(DocumentWriter.class);
  private static final Var RECORD = new Var(Object.class);
  private static final Var VALUES = new Var(Object[].class);
  private static final Var VALUE = new Var(Object.class);
  private static final MethodHandle LOAD = MethodHandles.arrayElementGetter(Object[].class);
  private static final MethodHandle STORE = MethodHandles.arrayElementSetter(Object[].class);

  private GeneratedCode() {}

  static Reader reader(PropertyTable table) {
    FieldSteps steps = new FieldSteps();
    for (Slot slot : table.slots.subList(0, Math.min(MAX_EXPECTED_KEYS, table.slots.size()))) {
      PropertyName name = slot.name;
      Expr isNext = step("takeKey", IN, ORIGIN, constant(slot.key, EncodedKey.class));
      Expr index = constant(slot.index);
      if (name == null) {
        steps.add("", Expr.when(isNext, step("skip", IN, ORIGIN, index), Expr.NOTHING));
      } else if (slot.isUsual) {
        Expr put = step("put", IN, ORIGIN, index, step("position", IN), readValue(name));
        steps.add(name.property.name(), Expr.when(isNext, put, Expr.NOTHING));
      }
    }
    Expr own = constant(table, PropertyTable.class);
    Expr record = Expr.guarded(construct(table, own), e -> Expr.call(Fault.class, "of", e));
    List<Var> read = List.of(ORIGIN, MEMOS);
    Expr body =
        Expr.sequence(
            ORIGIN.set(step("begin", own, IN, DECODED)),
            steps.split(List.of(IN, DECODED, ORIGIN)),
            MEMOS.set(step("finish", own, IN, ORIGIN)),
            step("made", ORIGIN, Expr.outlined(read, record)));
    return implement(Reader.class, table.codec, List.of(IN, DECODED), body);
  }

  private static Expr step(String name, Expr... arguments) {
    return Expr.call(JsonObjectReader.class, name, arguments);
  }

  private static Expr readValue(PropertyName name) {
    Expr codec = constant(name.codec, JsonCodec.class);
    Expr outline = constant(name.outline, SchemaOutline.class);
    if (name.codec instanceof JsonTreeCodec) {
      return DECODED.call("read", codec, IN, outline); // It may have a null of its own.
    }
    return Expr.when(
        IN.call("takeNull"),
        name.property.primitive() ? Expr.raise(step("nullPrimitive")) : Expr.NULL,
        name.codec instanceof JsonScalarCodec scalar
            ? constant(scalar.reader(), JsonScalarCodec.Reader.class).call("read", IN)
            : codec.call("read", IN, DECODED, outline));
  }

  private static Expr construct(PropertyTable table, Expr own) {
    ObjectType type = table.codec.type;
    if (table.hasInlined || table.names.length > ObjectType.MAX_FLAT_PROPERTIES) {
      return Expr.invoke(type.spreadConstructor(), List.of(step("arguments", own, ORIGIN)));
    }
    List<Expr> arguments = new ArrayList<>();
    for (PropertyName name : table.names) {
      Expr memo = memo(name.property);
      arguments.add(name.codec.isOwnMemo() ? memo : Expr.call(Memo.class, "valueOf", memo));
    }
    arguments.add(step("place", own, ORIGIN));
    return Expr.invoke(type.constructor(), arguments);
  }

  private static Expr memo(BoundProperty property) {
    return Expr.invoke(LOAD, List.of(MEMOS, constant(property.index())));
  }

  static Values values(JsonObjectCodec codec) {
    FieldSteps steps = new FieldSteps();
    for (BoundProperty property : codec.properties()) {
      Expr value = Expr.invoke(property.getter(), List.of(RECORD));
      Var held = new Var(value.type);
      Expr boxed = held.as(MethodType.methodType(value.type).wrap().returnType());
      Expr memo = memo(property);
      steps.add(
          property.name(),
          Expr.sequence(
              held.set(value),
              store(
                  property.index(),
                  property.primitive()
                      ? Expr.when(boxed.call("equals", memo), memo, held)
                      : held)));
    }
    MethodHandle place = codec.type.place();
    if (place != null) {
      steps.add("", store(codec.properties().size(), Expr.invoke(place, List.of(RECORD))));
    }
    List<Var> parameters = List.of(RECORD, MEMOS, VALUES);
    return implement(Values.class, codec, parameters, steps.split(parameters));
  }

  private static Expr store(int index, Expr value) {
    return Expr.invoke(STORE, List.of(VALUES, constant(index), value));
  }

  static FreshMembers freshMembers(PropertyTable table) {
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
    List<Var> parameters = List.of(CONTEXT, OUT, RECORD);
    return implement(FreshMembers.class, table.codec, parameters, steps.split(parameters));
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
      Class<T> type, JsonObjectCodec codec, List<Var> parameters, Expr body) {
    return Emitter.implement(MethodHandles.lookup(), type, codec.type.name(), parameters, body);
  }
}
