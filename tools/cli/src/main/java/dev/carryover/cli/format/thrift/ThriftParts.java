package dev.carryover.cli.format.thrift;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.support.Fault;
import dev.carryover.support.Values;
import dev.carryover.thrift.ThriftStruct;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Thrift's generic structs. */
final class ThriftParts implements ValueParts {
  @Override
  public TypeView typeOf(Object value, SchemaView schema) {
    String name = ((ThriftStruct) value).name();
    for (NamedView type : schema.declared()) {
      if (type.declaration().name().equals(name)) {
        return type;
      }
    }
    throw new Fault("the schema does not declare " + name);
  }

  @Override
  public @Nullable Object field(Object record, int position, String name) {
    return ((ThriftStruct) record).get(name);
  }

  @Override
  public @Nullable JsonNode undeclared(Object record, Set<String> declared) {
    var struct = (ThriftStruct) record;
    if (!struct.unknown().isEmpty()) {
      throw new Fault(
          "%s has the fields %s, which its own schema does not declare"
              .formatted(struct.name(), struct.unknown().names()));
    }
    return null;
  }

  @Override
  public Object scalar(TypeView type, Object value) {
    if (value instanceof ByteBuffer bytes) {
      return Values.bytes(bytes);
    }
    return type instanceof EnumView ? value.toString() : value;
  }
}
