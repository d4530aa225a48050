package dev.carryover.thrift;

import dev.carryover.support.Fault;
import dev.carryover.support.PerClass;
import dev.carryover.thrift.Containers.OfEntries;
import dev.carryover.thrift.Containers.OfItems;
import java.lang.reflect.ParameterizedType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** The shapes of Java records and generated classes, each made once. */
final class Shapes {
  private static final PerClass<Shape> SHAPES =
      new PerClass<>(
          type -> {
            try {
              if (new Shapes().codec(type) instanceof Shape shape) {
                return shape;
              }
              throw new IllegalArgumentException("a record's value must be a struct");
            } catch (IllegalArgumentException e) {
              throw new ConfigException(
                  "Cannot use " + type.getName() + " with Thrift: " + e.getMessage());
            }
          });

  private final Map<Class<?>, Codec> made = new HashMap<>();

  private Shapes() {}

  /** A class that is nested in several top-level types has a shape in each. */
  static Shape of(Class<?> type) {
    return SHAPES.get(type);
  }

  static Shape ofValue(@Nullable Object value) {
    if (value instanceof ThriftStruct generic) {
      return generic.shape;
    } else if (value instanceof Record || value instanceof TBase) {
      return of(value.getClass());
    }
    throw new Fault(
        "Thrift writes generated classes, Java records and ThriftStruct, and the value is "
            + (value == null ? "null" : "a " + value.getClass().getName()));
  }

  private Codec codec(java.lang.reflect.Type type) {
    if (type instanceof ParameterizedType generic) {
      java.lang.reflect.Type raw = generic.getRawType();
      java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
      if (raw == List.class || raw == Set.class) {
        return new OfItems(raw == Set.class, codec(arguments[0]));
      } else if (raw == Map.class) {
        return new OfEntries(codec(arguments[0]), codec(arguments[1]));
      }
    } else if (type instanceof Class<?> plain) {
      Codec known = made.getOrDefault(plain, Leaf.of(plain));
      if (known != null) {
        return known;
      } else if (plain.isEnum()) {
        return remember(plain, new Symbols(plain));
      } else if (plain.isRecord() || TBase.class.isAssignableFrom(plain)) {
        ClassShape shape = plain.isRecord() ? new RecordShape(plain) : new GeneratedShape(plain);
        remember(plain, shape).link(this::codec);
        return shape;
      }
    }
    throw new IllegalArgumentException("Thrift has no type for " + type.getTypeName());
  }

  private <T extends Codec> T remember(Class<?> type, T codec) {
    made.put(type, codec);
    return codec;
  }
}
