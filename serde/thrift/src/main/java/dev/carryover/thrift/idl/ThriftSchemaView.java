package dev.carryover.thrift.idl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.ViewBuilder;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes the {@link SchemaView} of a Thrift file. */
final class ThriftSchemaView {
  private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

  private final ViewBuilder builder = new ViewBuilder();
  private final Set<IdlParser> files = new HashSet<>();
  private final IdentityHashMap<IdlType, IdlParser> declaredIn = new IdentityHashMap<>();

  private ThriftSchemaView() {}

  static SchemaView of(IdlParser file) {
    var view = new ThriftSchemaView();
    view.add(file);
    List<NamedView> declared = file.types.stream().map(view::named).toList();
    // A record is always a struct, so an enum matters to a change only where it is used.
    file.structs.forEach(
        struct -> view.builder.addToTop(struct.isUnion ? "union" : "struct", view.named(struct)));
    return view.builder.ofFile(declared, Map.of());
  }

  private void add(IdlParser file) {
    if (files.add(file)) {
      file.types.forEach(type -> declaredIn.put(type, file));
      file.includes.values().forEach(this::add);
    }
  }

  private TypeView type(IdlType type) {
    if (type instanceof BaseType base) {
      return new ScalarView(base.label(), kind(base));
    } else if (type instanceof ListOrSet items) {
      return new ListView(type.label(), type(items.element()), items.isSet());
    } else if (type instanceof MapOf map) {
      return new MapView(type.label(), type(map.key()), type(map.value()));
    }
    return named(type);
  }

  private static Scalar kind(BaseType type) {
    return switch (type) {
      case BOOL -> Scalar.BOOLEAN;
      case I8 -> Scalar.BYTE;
      case I16 -> Scalar.SHORT;
      case I32 -> Scalar.INT;
      case I64 -> Scalar.LONG;
      case DOUBLE -> Scalar.DOUBLE;
      case STRING -> Scalar.STRING;
      case BINARY -> Scalar.BYTES;
      case UUID -> Scalar.UUID;
    };
  }

  private NamedView named(IdlType type) {
    IdlParser file = requireNonNull(declaredIn.get(type));
    String name = type.label();
    Supplier<Declaration> declaration =
        () -> new Declaration(file.namespace, name, name, List.of(), file.doc(name), Map.of());
    if (type instanceof IdlStruct struct) {
      Supplier<List<FieldView>> fields =
          () -> struct.fields.stream().map(field -> field(file, struct, field)).toList();
      return struct.isUnion
          ? builder.union(struct, declaration, fields)
          : builder.struct(struct, declaration, fields);
    }
    return builder.named(
        type, () -> new EnumView(declaration.get(), symbols(file, (Enumeration) type), null));
  }

  private static List<Symbol> symbols(IdlParser file, Enumeration type) {
    List<Symbol> symbols = new ArrayList<>();
    type.numbers.forEach(
        (name, number) ->
            symbols.add(new Symbol(name, number, file.doc(type.label() + "." + name))));
    return symbols;
  }

  private FieldView field(IdlParser file, IdlStruct struct, Field field) {
    Map<String, @Nullable String> attributes =
        new LinkedHashMap<>(Map.of(FieldView.TYPE, field.type().label()));
    attributes.put("required", field.isRequired() ? "true" : null);
    Object byDefault = field.byDefault();
    attributes.put(
        "default",
        byDefault instanceof Literal literal ? literal.text() : Objects.toString(byDefault, null));
    boolean required = field.isRequired() && !struct.isUnion;
    return new FieldView(
        field.name(),
        field.id(),
        List.of(),
        file.doc(struct.name + "." + field.name()),
        type(field.type()),
        required,
        !required,
        byDefault == null ? null : json(field.type(), byDefault).toString(),
        struct.isChoice ? struct.name : null,
        attributes);
  }

  /** A constant that does not suit its type, which the parser lets pass, stays as it is written. */
  private static JsonNode json(@Nullable IdlType type, Object constant) {
    if (constant instanceof Literal literal) {
      return json(type, literal.text().startsWith("{"), literal.parts());
    } else if (constant instanceof String text) {
      return JSON.textNode(
          type == BaseType.BINARY ? new String(text.getBytes(UTF_8), ISO_8859_1) : text);
    } else if (constant instanceof Double real) {
      return JSON.numberNode(real);
    }
    long number = (Long) constant;
    if (type instanceof Enumeration symbols && symbols.names.containsKey((int) number)) {
      return JSON.textNode(symbols.names.get((int) number));
    }
    return type == BaseType.BOOL ? JSON.booleanNode(number != 0) : JSON.numberNode(number);
  }

  private static JsonNode json(@Nullable IdlType type, boolean hasKeys, List<Object> parts) {
    if (type instanceof ListOrSet || !hasKeys) {
      ArrayNode array = JSON.arrayNode();
      parts.forEach(part -> array.add(json(IdlType.elementOf(type), part)));
      return type instanceof MapOf && parts.isEmpty() ? JSON.objectNode() : array;
    }
    ObjectNode object = JSON.objectNode();
    for (int i = 0; i + 1 < parts.size(); i += 2) {
      JsonNode key = json(IdlType.keyOf(type), parts.get(i));
      String name = key.isTextual() ? key.textValue() : key.toString();
      Field field = type instanceof IdlStruct struct ? struct.field(name) : null;
      object.set(
          name, json(field == null ? IdlType.elementOf(type) : field.type(), parts.get(i + 1)));
    }
    return object;
  }
}
