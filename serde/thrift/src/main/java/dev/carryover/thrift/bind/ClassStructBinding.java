package dev.carryover.thrift.bind;

import dev.carryover.spi.Binding;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A binding whose struct is derived from a Java class. */
public abstract class ClassStructBinding extends StructBinding {
  private @Nullable ThriftSchema schema;

  ClassStructBinding(Class<?> type, IdlStruct struct) {
    super(type, struct);
  }

  /** Adds the fields and members, given the codec of each Java type. */
  abstract void link(Function<java.lang.reflect.Type, ThriftCodec> codecs);

  @Override
  public final ThriftSchema schema() {
    ThriftSchema known = schema;
    if (known == null) {
      schema = known = struct.alone(Names.namespace(Binding.schemaName(type)));
    }
    return known;
  }
}
