package dev.carryover.avro.bind;

import dev.carryover.CarryoverConfig;
import dev.carryover.avro.bind.AvroShape.Kind;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.Library;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.Property;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaParseException;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.config.ConfigException;

/** Derives a shape, and so a schema, from what core makes of a Java type. */
public final class DerivedShapes {
  public static final Dialect DIALECT =
      new Dialect(
          Library.AVRO,
          type -> type == Utf8.class || GenericContainer.class.isAssignableFrom(type),
          Dialect::isText,
          false);

  private final Map<JavaType, AvroShape> named = new HashMap<>();
  private final Map<String, DeclaredType> byName = new HashMap<>();

  private DerivedShapes() {}

  public static AvroShape of(Class<?> type, JavaTypes types) {
    try {
      return new DerivedShapes().derive(types.of(type, DIALECT), "a value");
    } catch (SchemaParseException e) {
      // Avro is the usual format, so this is where a type that was meant for JSON ends up.
      throw new ConfigException(
          "Cannot derive a schema from %s: %s. Avro refuses that name. Change it with @SchemaName, or set %s if the type is for another format"
              .formatted(type.getName(), e.getMessage(), CarryoverConfig.FORMAT));
    } catch (AvroRuntimeException | IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot derive a schema from " + type.getName() + ": " + e.getMessage());
    }
  }

  private AvroShape derive(JavaType type, boolean nullable, String where) {
    AvroShape shape = derive(type, where);
    return nullable
        ? union(
            Stream.concat(Stream.of(DerivedScalars.NULL), shape.alternatives().stream()).toList())
        : shape;
  }

  private AvroShape derive(JavaType type, String where) {
    AvroShape known = named.get(type);
    if (known != null) {
      return known;
    } else if (type instanceof ScalarType scalar) {
      return DerivedScalars.of(scalar);
    } else if (type instanceof ObjectType object) {
      return record(object);
    } else if (type instanceof EnumType symbols) {
      return symbols(symbols);
    } else if (type instanceof UnionType union) {
      return union(union.alternatives().stream().map(each -> derive(each, where)).toList());
    } else if (type instanceof ListType list) {
      AvroShape element = derive(list.element(), list.hasNulls(), where);
      return new AvroArray(Schema.createArray(element.schema()), Kind.DERIVED, element);
    } else if (type instanceof MapType map) {
      AvroShape value = derive(map.value(), map.hasNulls(), where);
      return new AvroMap(
          Schema.createMap(value.schema()),
          Kind.DERIVED,
          DerivedScalars.of(ScalarType.STRING),
          value);
    }
    return opaque(type, where);
  }

  private AvroShape opaque(JavaType type, String where) {
    Class<?> values = type.valueClass();
    if (GeneratedClasses.isGenerated(values)) {
      return remember(type, SchemaShapes.generated(values));
    }
    if (values != Void.class && values != Utf8.class) {
      throw new ConfigException(
          "Cannot use %s as %s: it does not say which Avro type its values have"
              .formatted(values.getName(), where));
    }
    return values == Void.class ? DerivedScalars.NULL : DerivedScalars.UTF8;
  }

  private AvroShape record(ObjectType type) {
    Schema schema = Schema.createRecord(nameOf(type), null, null, false);
    type.aliases().forEach(schema::addAlias);
    AvroRecord shape = AvroRecord.derived(schema, type);
    remember(type, shape);
    List<AvroMember> members = new ArrayList<>();
    for (Property property : type.properties()) {
      members.add(member(property, type.valueClass().getSimpleName() + "." + property.javaName()));
    }
    schema.setFields(members.stream().map(AvroMember::field).toList());
    return shape.define(members);
  }

  private AvroMember member(Property property, String where) {
    AvroShape shape = derive(property.type(), property.nullable(), where);
    DerivedDefault byDefault = DerivedDefault.of(property, shape, where);
    if (byDefault != null && shape instanceof AvroUnion) {
      shape = union(byDefault.inOrder(shape.alternatives()));
    }
    Schema.Field field =
        FieldDefaults.field(
            property.name(), shape.schema(), byDefault == null ? null : byDefault.json());
    property.aliases().forEach(field::addAlias);
    return new AvroMember(field, shape, property);
  }

  private AvroShape symbols(EnumType type) {
    EnumType.Symbol fallback = type.fallback();
    Schema schema =
        Schema.createEnum(
            nameOf(type),
            null,
            null,
            type.symbols().stream().map(EnumType.Symbol::name).toList(),
            fallback == null ? null : fallback.name());
    type.aliases().forEach(schema::addAlias);
    List<?> constants = type.symbols().stream().map(EnumType.Symbol::constant).toList();
    return remember(type, new AvroEnum(schema, Kind.DERIVED, constants, type.valueClass()));
  }

  private static AvroShape union(List<AvroShape> alternatives) {
    List<Schema> branches =
        alternatives.stream()
            .filter(each -> !SchemaResolution.isFallback(each))
            .map(AvroShape::schema)
            .toList();
    return new AvroUnion(Schema.createUnion(branches), Kind.DERIVED, alternatives);
  }

  private String nameOf(DeclaredType type) {
    DeclaredType other = byName.put(type.name(), type);
    if (other != null) {
      throw new ConfigException(
          "%s and %s have the same name in a schema; give one a @SchemaName"
              .formatted(other, type));
    }
    return type.name();
  }

  private AvroShape remember(JavaType type, AvroShape shape) {
    named.put(type, shape);
    return shape;
  }
}
