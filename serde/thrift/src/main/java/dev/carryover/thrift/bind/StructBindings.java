package dev.carryover.thrift.bind;

import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.EnumType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ListType;
import dev.carryover.bind.MapType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.OpaqueType;
import dev.carryover.bind.PerType;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import dev.carryover.support.PerClass;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.apache.thrift.TBase;

/** Makes the binding of a top-level type, with the codecs of all the types within it. */
public final class StructBindings {
  private static final PerType<ClassStructBinding> DECLARED = new PerType<>(StructBindings::make);
  private static final PerClass<ClassStructBinding> GENERATED =
      new PerClass<>(type -> make(new OpaqueType(type)));

  /** Those of structs and enums, each of which the derived schema declares once. */
  private final Map<JavaType, ThriftCodec> made = new HashMap<>();

  private StructBindings() {}

  /**
   * A type that is nested in several top-level types has a binding in each.
   *
   * @throws ConfigException if Thrift cannot hold the type
   */
  public static ClassStructBinding of(JavaType type) {
    return type instanceof DeclaredType declared
        ? DECLARED.get(declared)
        : type instanceof OpaqueType ? ofGenerated(type.valueClass()) : make(type);
  }

  public static ClassStructBinding ofGenerated(Class<?> type) {
    return GENERATED.get(type);
  }

  private static ClassStructBinding make(JavaType type) {
    try {
      if (new StructBindings().codec(type) instanceof ClassStructBinding binding) {
        return binding;
      }
      throw new IllegalArgumentException("a record's value must be a struct");
    } catch (IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot use " + type.valueClass().getName() + " with Thrift: " + e.getMessage());
    }
  }

  /** For the type of a struct's field. */
  private ThriftCodec memberCodec(JavaType type) {
    ThriftCodec codec = codec(type);
    return codec instanceof ListOrSetCodec items && !items.holdsStructs()
        ? new ListOrSetCodec(items.isSet(), items.element(), true)
        : codec;
  }

  private ThriftCodec codec(JavaType type) {
    ThriftCodec known = made.get(type);
    if (known != null) {
      return known;
    } else if (type instanceof ScalarType scalar) {
      ThriftCodec base = BaseTypeCodec.of(scalar.kind());
      return base != null ? base : new ScalarTextCodec(scalar);
    } else if (type instanceof ListType list) {
      return new ListOrSetCodec(list.isSet(), codec(list.element()));
    } else if (type instanceof MapType map) {
      return new ThriftMapCodec(codec(map.key()), codec(map.value()));
    } else if (type instanceof EnumType symbols) {
      return made.computeIfAbsent(type, unused -> new ThriftEnumCodec(symbols));
    }
    ClassStructBinding binding = unlinked(type);
    made.put(type, binding);
    binding.link(this::memberCodec);
    return binding;
  }

  private static ClassStructBinding unlinked(JavaType type) {
    if (type instanceof ObjectType object) {
      return new ObjectStructBinding(object);
    } else if (type instanceof UnionType sealed) {
      return new SealedUnionBinding(sealed);
    } else if (TBase.class.isAssignableFrom(type.valueClass())) {
      return new GeneratedStructBinding(type.valueClass());
    }
    throw new IllegalArgumentException("Thrift has no type for " + type.valueClass().getName());
  }
}
