package dev.carryover.thrift;

import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.TestSupport;
import dev.carryover.spi.TestSupport.Additions;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.ThriftSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Thrift's part of the test kit. */
final class ThriftTestSupport implements TestSupport {
  @Override
  public SchemaText grown(ParsedSchema schema, Additions additions) {
    // Parsed again, since growing changes the model.
    ThriftSchema file = ThriftSchema.parseUnshared(schema.text(), schema.referenced());
    Set<IdlType> seen = new HashSet<>();
    file.structs.forEach(struct -> grow(struct, additions, seen));
    return ThriftSchema.printed(file.namespace, file.structs).text();
  }

  private static void grow(IdlType type, Additions additions, Set<IdlType> seen) {
    if (!seen.add(type)) {
      return;
    }
    if (type instanceof Enumeration symbols) {
      additions.symbols().forEach(symbols::add);
    } else if (type instanceof IdlStruct struct) {
      for (Field field : struct.fields) {
        IdlType.declaredIn(field.type()).forEach(part -> grow(part, additions, seen));
      }
      // A union's new member could not be set beside the sample's.
      if (!struct.isChoice) {
        struct.add(
            new Field(
                additions.number(), additions.field(), BaseType.STRING, Presence.OPTIONAL, null));
      }
    }
  }

  @Override
  public Object open(Object value) {
    if (value instanceof ThriftStruct struct) {
      return struct.fields();
    }
    return value instanceof Set<?> elements ? new ArrayList<>(elements) : value;
  }

  @Override
  public Object rebuild(@Nullable Object old, Object content) {
    if (old instanceof ThriftStruct struct) {
      ThriftStruct copy = struct;
      for (Map.Entry<?, ?> field : ((Map<?, ?>) content).entrySet()) {
        copy = copy.with(field.getKey().toString(), field.getValue());
      }
      return copy;
    }
    return old instanceof Set<?> ? new LinkedHashSet<>((List<?>) content) : content;
  }
}
