package dev.carryover.thrift.bind;

import dev.carryover.support.Fault;
import dev.carryover.support.PerClass;
import java.lang.reflect.ParameterizedType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.apache.thrift.TBase;
import org.jspecify.annotations.Nullable;

/** The bindings of Java records and generated classes, each made once. */
public final class StructBindings {
  private static final PerClass<StructBinding> SHAPES =
      new PerClass<>(
          type -> {
            try {
              if (new StructBindings().codec(type) instanceof StructBinding binding) {
                return binding;
              }
              throw new IllegalArgumentException("a record's value must be a struct");
            } catch (IllegalArgumentException e) {
              throw new ConfigException(
                  "Cannot use " + type.getName() + " with Thrift: " + e.getMessage());
            }
          });

  private final Map<Class<?>, ThriftCodec> made = new HashMap<>();

  private StructBindings() {}

  /** A class that is nested in several top-level types has a binding in each. */
  public static StructBinding of(Class<?> type) {
    return SHAPES.get(type);
  }

  public static StructBinding ofValue(@Nullable Object value) {
    if (value instanceof Record || value instanceof TBase) {
      return of(value.getClass());
    }
    throw new Fault(
        "Thrift writes generated classes, Java records and ThriftStruct, and the value is "
            + (value == null ? "null" : "a " + value.getClass().getName()));
  }

  private ThriftCodec codec(java.lang.reflect.Type type) {
    if (type instanceof ParameterizedType generic) {
      java.lang.reflect.Type raw = generic.getRawType();
      java.lang.reflect.Type[] arguments = generic.getActualTypeArguments();
      if (raw == List.class || raw == Set.class) {
        return new ListOrSetCodec(raw == Set.class, codec(arguments[0]));
      } else if (raw == Map.class) {
        return new ThriftMapCodec(codec(arguments[0]), codec(arguments[1]));
      }
    } else if (type instanceof Class<?> plain) {
      ThriftCodec known = made.getOrDefault(plain, BaseTypeCodec.of(plain));
      if (known != null) {
        return known;
      } else if (plain.isEnum()) {
        return remember(plain, new ThriftEnumCodec(plain));
      } else if (plain.isRecord() || TBase.class.isAssignableFrom(plain)) {
        ClassStructBinding binding =
            plain.isRecord() ? new ObjectStructBinding(plain) : new GeneratedStructBinding(plain);
        remember(plain, binding).link(this::codec);
        return binding;
      }
    }
    throw new IllegalArgumentException("Thrift has no type for " + type.getTypeName());
  }

  private <T extends ThriftCodec> T remember(Class<?> type, T codec) {
    made.put(type, codec);
    return codec;
  }
}
