package dev.carryover.thrift;

import dev.carryover.spi.Binding;
import dev.carryover.support.Names;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A shape whose struct is derived from a Java class. */
abstract class ClassShape extends Shape {
  private @Nullable ThriftSchema schema;

  ClassShape(Class<?> type, Struct struct) {
    super(type, struct);
  }

  /** Adds the fields and members, given the codec of each Java type. */
  abstract void link(Function<java.lang.reflect.Type, Codec> codecs);

  @Override
  final ThriftSchema schema() {
    ThriftSchema known = schema;
    if (known == null) {
      schema = known = struct.alone(Names.namespace(Binding.schemaName(type)));
    }
    return known;
  }
}
