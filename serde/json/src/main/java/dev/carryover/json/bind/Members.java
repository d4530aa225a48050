package dev.carryover.json.bind;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a record or bean.
 *
 * @param constructor takes a value for each slot, then the unknown fields
 * @param copier the same, given also an instance whose state outside the slots is to be kept
 */
record Members(
    List<BoundProperty> slots,
    Function<@Nullable Object[], Object> constructor,
    BiFunction<Object, @Nullable Object[], Object> copier) {
  static Members ofRecord(Class<?> type) {
    Annotations.refuseOthers(type, Set.of("JsonProperty", "JsonIgnoreProperties"));
    Binding binding = Binding.of(type);
    List<BoundProperty> slots = new ArrayList<>();
    for (Binding.Component component : binding.components()) {
      slots.add(slot(slots.size(), component, type.getSimpleName() + "." + component.name()));
    }
    MethodHandle handle = binding.spreadConstructor();
    Function<@Nullable Object[], Object> constructor =
        arguments -> {
          try {
            return (Object) handle.invokeExact(arguments);
          } catch (Throwable e) {
            throw Handles.unchecked(e);
          }
        };
    return new Members(
        List.copyOf(slots), constructor, (original, arguments) -> constructor.apply(arguments));
  }

  private static BoundProperty slot(int index, Binding.Component component, String where) {
    List<String> names = new ArrayList<>(component.aliases());
    names.add(0, nameOf(component.declaration()));
    JsonCodec shape = JsonCodecs.of(component.type(), where);
    IndexedDocument given = defaultOf(component, shape, where);
    Supplier<@Nullable Object> absent = component.nullable() ? () -> null : null;
    if (given != null) {
      absent = () -> DecodedDocument.valueOf(given, shape, Mode.DROP);
    }
    MethodHandle boxing = component.accessor().asType(MethodType.genericMethodType(1));
    return new BoundProperty(
        index,
        component.name(),
        List.copyOf(names),
        shape,
        component.nullable(),
        component.declaration().getType().isPrimitive(),
        absent,
        given == null ? null : given.tree(IndexedDocument.ROOT),
        record -> Handles.read(boxing, record));
  }

  static String nameOf(RecordComponent component) {
    JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
    return renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value();
  }

  private static @Nullable IndexedDocument defaultOf(
      Binding.Component component, JsonCodec shape, String where) {
    String text = component.defaultText();
    if (text == null) {
      return null;
    }
    boolean isText =
        shape instanceof JsonEnumCodec
            || (shape instanceof JsonScalarCodec scalar && scalar.type().equals("string"));
    boolean isJson =
        !isText || text.startsWith("\"") || (component.nullable() && text.equals("null"));
    try {
      IndexedDocument document =
          IndexedDocument.of(isJson ? text : TextNode.valueOf(text).toString());
      if (shape.isTransparent() || isText) {
        DecodedDocument.valueOf(document, shape, Mode.KEY);
      }
      return document;
    } catch (Fault fault) {
      throw new ConfigException("The @Default of " + where + " is wrong" + fault.describe());
    }
  }
}
