package dev.carryover.thrift.bind;

import dev.carryover.bind.JavaType;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A binding whose struct is derived from a Java class. */
public abstract class ClassStructBinding extends StructBinding {
  private final String namespace;
  private @Nullable ThriftSchema schema;

  ClassStructBinding(Class<?> type, String keyword, String fullName) {
    super(type, new IdlStruct(keyword, Names.simple(fullName)));
    this.namespace = Names.namespace(fullName);
  }

  /** Adds the fields and members, given the codec of each member's type. */
  abstract void link(Function<JavaType, ThriftCodec> codecs);

  /** The class whose place gets this struct's unknown fields, or null if it can have none. */
  public @Nullable Class<?> classWithPlace() {
    return type;
  }

  /** The structs that its members hold, also within containers. */
  public final List<ClassStructBinding> nestedBindings() {
    return members.stream()
        .flatMap(member -> member.codec().declared().stream())
        .filter(ClassStructBinding.class::isInstance)
        .map(ClassStructBinding.class::cast)
        .toList();
  }

  @Override
  public final ThriftSchema schema() {
    ThriftSchema known = schema;
    if (known == null) {
      schema = known = struct.alone(namespace);
    }
    return known;
  }
}
