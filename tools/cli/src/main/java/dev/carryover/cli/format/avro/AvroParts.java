package dev.carryover.cli.format.avro;

import dev.carryover.bind.Scalar;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.apache.avro.Conversions;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Avro's generic values, without logical conversions. */
final class AvroParts implements ValueParts {
  @Override
  public @Nullable Object field(Object record, int position, String name) {
    return ((IndexedRecord) record).get(position);
  }

  @Override
  public boolean isOf(TypeView member, Object value) {
    if (member instanceof ScalarView scalar) {
      return scalar.stored() != null
          ? isOf(scalar.stored(), value)
          : switch (scalar.kind()) {
            case STRING -> value instanceof CharSequence;
            case BYTES -> value instanceof ByteBuffer || value instanceof byte[];
            default -> scalar.kind().valueClass().isInstance(value);
          };
    } else if (member instanceof NamedView named) {
      return value instanceof GenericContainer typed
          && typed.getSchema().getFullName().equals(named.declaration().fullName());
    }
    return member instanceof ListView ? value instanceof Collection : value instanceof Map;
  }

  @Override
  public Object scalar(TypeView type, Object value) {
    if (value instanceof CharSequence || value instanceof GenericEnumSymbol) {
      return value.toString();
    } else if (!(value instanceof ByteBuffer
        || value instanceof GenericFixed
        || value instanceof byte[])) {
      return value;
    }
    byte[] bytes = AvroJson.bytesOf(value);
    if (!(type instanceof ScalarView scalar) || scalar.kind() == Scalar.BYTES) {
      return bytes;
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    if (scalar.kind() == Scalar.UUID) {
      return new UUID(buffer.getLong(), buffer.getLong());
    }
    try {
      return scalar.digits() != null
          ? new BigDecimal(new BigInteger(bytes), scalar.digits().scale())
          : new Conversions.BigDecimalConversion().fromBytes(buffer, null, null);
    } catch (RuntimeException e) {
      throw new Fault("the bytes are no decimal", e);
    }
  }
}
