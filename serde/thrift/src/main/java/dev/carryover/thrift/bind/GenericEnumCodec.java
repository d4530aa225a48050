package dev.carryover.thrift.bind;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import org.apache.thrift.protocol.TType;

/** An enum of a generic value: its name, or its number if the schema has no name for it. */
public record GenericEnumCodec(Enumeration type) implements ThriftCodec {
  @Override
  public Object read(StructReader reader, IdlType written) {
    if (written.wire() != TType.I32) {
      throw cannotRead(written);
    }
    int number = (int) reader.integer(TType.I32);
    ThriftEnumCodec.noteIfUndeclared(reader, written, number);
    String name = type.names.get(number);
    return name == null ? number : name;
  }

  @Override
  public void write(StructWriter writer, IdlType target, Object value) {
    if (target.wire() != TType.I32) {
      throw cannotWrite(target);
    }
    Integer number = value instanceof Integer given ? given : type.numbers.get((String) value);
    if (number == null) {
      throw new Fault("the enum " + type.label() + " has no value of that name");
    }
    String name = type.names.get(number);
    if (name != null && target instanceof Enumeration theirs) {
      ThriftEnumCodec.requirePlace(writer, name, number, theirs);
    }
    writer.out.integer(TType.I32, number);
  }

  @Override
  public Object content(Object value) {
    return value;
  }
}
