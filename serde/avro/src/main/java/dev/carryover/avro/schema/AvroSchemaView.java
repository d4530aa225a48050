package dev.carryover.avro.schema;

import static java.util.stream.Collectors.joining;

import dev.carryover.bind.Digits;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.Declaration;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.FixedView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.ViewBuilder;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes.Decimal;
import org.apache.avro.Schema;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/** Makes the {@link SchemaView} of an Avro schema. */
final class AvroSchemaView {
  private final ViewBuilder builder = new ViewBuilder();

  private AvroSchemaView() {}

  static SchemaView of(Schema schema) {
    var view = new AvroSchemaView();
    Map<String, @Nullable String> attributes =
        new LinkedHashMap<>(Map.of(FieldView.TYPE, spelling(schema)));
    addUnnamedProperties(schema, attributes);
    return view.builder.ofType(view.type(schema), attributes, false);
  }

  private TypeView type(Schema schema) {
    TypeView stored = stored(schema);
    String spelling = spelling(schema);
    if (schema.getLogicalType() instanceof Decimal decimal) {
      var digits = new Digits(decimal.getPrecision(), decimal.getScale());
      return new ScalarView(spelling, Scalar.BIG_DECIMAL, false, null, digits, stored);
    }
    String logical = schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
    Scalar kind =
        switch (logical) {
          case "date" -> Scalar.LOCAL_DATE;
          case "time-millis", "time-micros" -> Scalar.LOCAL_TIME;
          case "timestamp-millis", "timestamp-micros", "timestamp-nanos" -> Scalar.INSTANT;
          case "local-timestamp-millis", "local-timestamp-micros", "local-timestamp-nanos" ->
              Scalar.LOCAL_DATE_TIME;
          case "big-decimal" -> Scalar.BIG_DECIMAL;
          case "uuid" -> Scalar.UUID;
          default -> null;
        };
    if (kind != null) {
      return new ScalarView(spelling, kind, false, unit(logical), null, stored);
    }
    return stored instanceof ScalarView plain
        ? plain.inConnect(schema.getProp("connect.name"), schema.getProp("connect.type"))
        : stored;
  }

  private static @Nullable ChronoUnit unit(String logical) {
    return switch (logical.substring(logical.lastIndexOf('-') + 1)) {
      case "date" -> ChronoUnit.DAYS;
      case "millis" -> ChronoUnit.MILLIS;
      case "micros" -> ChronoUnit.MICROS;
      case "nanos" -> ChronoUnit.NANOS;
      default -> null;
    };
  }

  private TypeView stored(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> TypeView.anyOf("null", List.of(), true);
      case BOOLEAN, INT, LONG, FLOAT, DOUBLE, STRING, BYTES ->
          new ScalarView(schema.getName(), Scalar.valueOf(schema.getType().name()));
      case ARRAY -> new ListView(spelling(schema), type(schema.getElementType()), false);
      case MAP ->
          new MapView(
              spelling(schema),
              new ScalarView("string", Scalar.STRING),
              type(schema.getValueType()));
      case UNION ->
          TypeView.anyOf(
              spelling(schema), schema.getTypes().stream().map(this::type).toList(), false);
      case FIXED ->
          builder.named(schema, () -> new FixedView(declaration(schema), schema.getFixedSize()));
      case ENUM -> builder.named(schema, () -> symbols(schema));
      case RECORD ->
          builder.struct(
              schema,
              () -> declaration(schema),
              () -> schema.getFields().stream().map(this::field).toList());
    };
  }

  private static EnumView symbols(Schema schema) {
    List<Symbol> symbols =
        schema.getEnumSymbols().stream().map(name -> new Symbol(name, null, null)).toList();
    return new EnumView(declaration(schema), symbols, schema.getEnumDefault());
  }

  private static Declaration declaration(Schema schema) {
    Map<String, @Nullable String> attributes = new LinkedHashMap<>();
    attributes.put("namespace", schema.getNamespace());
    attributes.put("doc", schema.getDoc());
    List<String> aliases = addAliases(schema.getAliases(), attributes);
    addProperties(schema, attributes);
    if (schema.getType() == Schema.Type.ENUM) {
      attributes.put("default symbol", schema.getEnumDefault());
    }
    String namespace = Objects.toString(schema.getNamespace(), "");
    return new Declaration(
        namespace, schema.getName(), schema.getName(), aliases, schema.getDoc(), attributes);
  }

  private FieldView field(Schema.Field field) {
    // As written: defaultVal() hides a default that does not fit the field's type.
    String byDefault = field.hasDefaultValue() ? Accessor.defaultValue(field).toString() : null;
    Map<String, @Nullable String> attributes =
        new LinkedHashMap<>(Map.of(FieldView.TYPE, spelling(field.schema())));
    if (byDefault != null) {
      attributes.put("default", byDefault);
    }
    attributes.put("doc", field.doc());
    List<String> aliases = addAliases(field.aliases(), attributes);
    if (field.order() != Schema.Field.Order.ASCENDING) {
      attributes.put("order", field.order().name().toLowerCase(Locale.ROOT));
    }
    addProperties(field, attributes);
    addUnnamedProperties(field.schema(), attributes);
    TypeView type = type(field.schema());
    return new FieldView(
        field.name(),
        null,
        aliases,
        field.doc(),
        type,
        byDefault == null,
        type.allowsNull(),
        byDefault,
        null,
        attributes);
  }

  private static List<String> addAliases(
      Set<String> aliases, Map<String, @Nullable String> attributes) {
    List<String> sorted = aliases.stream().sorted().toList();
    attributes.put("aliases", sorted.isEmpty() ? null : sorted.toString());
    return sorted;
  }

  /** The properties of types that have no name count as their field's. */
  private static void addUnnamedProperties(Schema type, Map<String, @Nullable String> attributes) {
    switch (type.getType()) {
      case RECORD, ENUM, FIXED -> {
        return;
      }
      case UNION -> type.getTypes().forEach(branch -> addUnnamedProperties(branch, attributes));
      case ARRAY -> addUnnamedProperties(type.getElementType(), attributes);
      case MAP -> addUnnamedProperties(type.getValueType(), attributes);
      default -> {}
    }
    addProperties(type, attributes);
  }

  private static void addProperties(
      JsonProperties holder, Map<String, @Nullable String> attributes) {
    boolean isLogical = holder instanceof Schema type && type.getLogicalType() != null;
    holder
        .getObjectProps()
        .forEach(
            (key, value) -> {
              if (!(isLogical && key.matches("logicalType|precision|scale"))) {
                attributes.put(key, value == JsonProperties.NULL_VALUE ? "null" : value.toString());
              }
            });
  }

  private static String spelling(Schema type) {
    String plain =
        switch (type.getType()) {
          case UNION ->
              type.getTypes().stream().map(AvroSchemaView::spelling).collect(joining(" | "));
          case ARRAY -> "array<" + spelling(type.getElementType()) + ">";
          case MAP -> "map<" + spelling(type.getValueType()) + ">";
          case FIXED -> type.getName() + "[" + type.getFixedSize() + "]";
          default -> type.getName();
        };
    if (type.getLogicalType() instanceof Decimal decimal) {
      return "%s as decimal(%d,%d)".formatted(plain, decimal.getPrecision(), decimal.getScale());
    }
    return type.getLogicalType() == null ? plain : plain + " as " + type.getLogicalType().getName();
  }
}
