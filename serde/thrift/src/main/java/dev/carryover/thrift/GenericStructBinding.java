package dev.carryover.thrift;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.bind.BaseTypeCodec;
import dev.carryover.thrift.bind.GenericEnumCodec;
import dev.carryover.thrift.bind.ListOrSetCodec;
import dev.carryover.thrift.bind.StructBinding;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.bind.StructReader;
import dev.carryover.thrift.bind.ThriftCodec;
import dev.carryover.thrift.bind.ThriftMapCodec;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import dev.carryover.thrift.idl.ThriftSchema;
import dev.carryover.thrift.protocol.IdClashes;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A {@link ThriftStruct} of one struct of a schema. */
final class GenericStructBinding extends StructBinding {
  /** So that serdes which read the same schema share its bindings. */
  private static final Cache<ThriftSchema, GenericStructBinding> BY_SCHEMA =
      Caffeine.newBuilder().weakKeys().weakValues().executor(Runnable::run).build();

  private final ThriftSchema file;

  private GenericStructBinding(ThriftSchema file, IdlStruct struct) {
    super(ThriftStruct.class, struct);
    this.file = file;
  }

  static GenericStructBinding of(ThriftSchema schema) {
    return BY_SCHEMA.get(schema, GenericStructBinding::bind);
  }

  /** A queue, because a chain of structs may be longer than the stack is deep. */
  private static GenericStructBinding bind(ThriftSchema schema) {
    Map<IdlStruct, GenericStructBinding> made = new IdentityHashMap<>();
    Queue<GenericStructBinding> pending = new ArrayDeque<>();
    Function<IdlStruct, GenericStructBinding> bindings =
        struct ->
            made.computeIfAbsent(
                struct,
                unused -> {
                  GenericStructBinding binding = new GenericStructBinding(schema, struct);
                  pending.add(binding);
                  return binding;
                });
    GenericStructBinding top = bindings.apply(schema.struct());
    while (!pending.isEmpty()) {
      GenericStructBinding binding = pending.remove();
      binding.setMembers(
          binding.struct.fields.stream().map(field -> codec(field.type(), bindings)).toList());
    }
    return top;
  }

  private static ThriftCodec codec(
      IdlType type, Function<IdlStruct, GenericStructBinding> bindings) {
    if (type instanceof BaseType scalar) {
      return BaseTypeCodec.of(scalar);
    } else if (type instanceof Enumeration symbols) {
      return new GenericEnumCodec(symbols);
    } else if (type instanceof ListOrSet items) {
      return new ListOrSetCodec(items.isSet(), codec(items.element(), bindings));
    } else if (type instanceof MapOf entries) {
      return new ThriftMapCodec(codec(entries.key(), bindings), codec(entries.value(), bindings));
    }
    return bindings.apply((IdlStruct) type);
  }

  /** Fields are set by name and written by id, so both must agree with the declared struct. */
  @Override
  public StructBinding of(Object value) {
    ThriftStruct generic = (ThriftStruct) value;
    for (StructMember own :
        generic.binding == this ? List.<StructMember>of() : generic.binding.members) {
      StructMember declared = member(own.id());
      if (generic.values[own.index()] != null
          && declared != null
          && !declared.name().equals(own.name())) {
        throw IdClashes.withField(own.id(), struct, declared.name()).in(own.name());
      }
    }
    return generic.binding;
  }

  @Override
  public ThriftSchema schema() {
    return file.of(struct);
  }

  @Override
  protected boolean hasPlace() {
    return true;
  }

  @Override
  protected UnknownFields placeOf(Object value) {
    return ((ThriftStruct) value).unknown();
  }

  @Override
  public @Nullable Object[] values(Object value) {
    return ((ThriftStruct) value).values.clone();
  }

  @Override
  protected @Nullable Object get(Object value, int member) {
    return ((ThriftStruct) value).values[member];
  }

  @Override
  protected Object create(@Nullable Object[] values, UnknownFields unknown) {
    return new ThriftStruct(this, values, unknown);
  }

  @Override
  protected boolean isNullIfAbsent(StructMember member) {
    return true;
  }

  String typeName() {
    return file.fullName(struct);
  }

  @Override
  protected @Nullable Object absent(StructMember member, IdlStruct written, StructReader reader) {
    return null;
  }
}
