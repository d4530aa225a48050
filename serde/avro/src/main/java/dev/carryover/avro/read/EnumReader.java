package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroEnum;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads a writer's enum, for generated code. The arrays have an entry for each of its symbols. */
@SuppressWarnings("ArrayRecordComponent") // The JIT trusts a record's fields to be constant.
record EnumReader(@Nullable Object[] constants, @Nullable String[] unknown, String refusal) {
  Object read(AvroInput in) {
    int index = in.readIndex(constants.length);
    Object constant = constants[index];
    String symbol = unknown[index];
    if (constant == null) {
      throw new Fault("the writer's symbol " + symbol + " is unknown to the reader" + refusal);
    }
    if (symbol != null) {
      in.mark(AvroInput.REDUCED);
    }
    return constant;
  }

  static EnumReader of(Schema wire, AvroEnum shape, Mode mode) {
    Schema own = shape.schema();
    List<String> symbols = wire.getEnumSymbols();
    String fallback = mode == Mode.KEY || shape.isPlaceless() ? null : own.getEnumDefault();
    @Nullable Object[] constants = new Object[symbols.size()];
    @Nullable String[] unknown = new String[symbols.size()];
    for (int i = 0; i < constants.length; i++) {
      String symbol = symbols.get(i);
      if (own.hasEnumSymbol(symbol)) {
        constants[i] = shape.constants().get(own.getEnumOrdinal(symbol));
        continue;
      }
      unknown[i] = symbol;
      if (fallback != null) {
        constants[i] =
            mode.keepsUnknown() && shape.type() == null
                ? StandInSymbols.create(own, fallback, symbol)
                : shape.constants().get(own.getEnumOrdinal(fallback));
      }
    }
    String refusal =
        mode == Mode.KEY
            ? ", and a key is never read as another"
            : shape.isPlaceless() && own.getEnumDefault() != null
                ? ", and outside a record only CarryoverSerde.wrapping has a place to keep it"
                : ", whose enum %s has no default. The default must be on the enum itself%s; one on the field does not apply"
                    .formatted(
                        own.getName(), shape.kind() == AvroShape.Kind.DERIVED ? " (@Default)" : "");
    return new EnumReader(constants, unknown, refusal);
  }
}
