package dev.carryover.protobuf.record;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.bind.EnumType;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.schema.EnumNames;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Java enum in an enum field. Constants pair by {@code @Tag} or, if they have none, by name. What
 * is seen is the number, so that one which the Java enum lacks is written back as it came.
 */
final class EnumFieldCodec extends FieldCodec {

  final EnumType type;
  private final Map<Integer, Object> constants = new HashMap<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final @Nullable Object fallback;
  private final Integer zero;

  EnumFieldCodec(FieldDescriptor field, EnumType type) {
    super(field);
    this.type = type;
    boolean byTag = type.isTagged();
    EnumDescriptor wire = field.getEnumType();
    for (EnumType.Symbol symbol : type.symbols()) {
      EnumValueDescriptor value =
          byTag ? wire.findValueByNumber(symbol.number()) : namesake(symbol, wire);
      if (value != null) {
        numbers.put(symbol.constant(), value.getNumber());
      }
      // A tag also pairs with a number that the writer sends without declaring it.
      if (value != null || byTag) {
        constants.putIfAbsent(
            value == null ? symbol.number() : value.getNumber(), symbol.constant());
      }
    }
    EnumType.Symbol standIn = type.fallback();
    this.fallback = standIn == null ? null : standIn.constant();
    this.zero =
        (field.isRepeated()
                ? wire.getValues().get(0)
                : (EnumValueDescriptor) field.getDefaultValue())
            .getNumber();
  }

  private static @Nullable EnumValueDescriptor namesake(
      EnumType.Symbol symbol, EnumDescriptor wire) {
    return wire.getValues().stream()
        .filter(value -> EnumNames.isNamed(value.getName(), wire.getName(), symbol.name()))
        .findFirst()
        .orElse(null);
  }

  @Override
  Object read(WireInput in, int tag, @Nullable Object before) {
    expect(tag);
    int symbol = (int) in.number(WireInput.VARINT);
    if (in.mode == Mode.KEY && !hasSymbol(symbol)) {
      throw MessageTypeReader.unknownInKey();
    }
    return symbol;
  }

  @Override
  Object expose(Object seen) {
    Object constant = constants.getOrDefault((Integer) seen, fallback);
    if (constant == null) {
      throw new Fault(
          "%1$s lacks the writer's enum value. Put @Default on %1$s to name the constant that stands for such values"
              .formatted(type.valueClass().getSimpleName()));
    }
    return constant;
  }

  @Override
  boolean isSame(Object value, Object seen) {
    return value == constants.getOrDefault((Integer) seen, fallback);
  }

  @Override
  boolean hasSymbol(int symbol) {
    return constants.containsKey(symbol);
  }

  @Override
  EnumFieldCodec symbols() {
    return this;
  }

  /** Whether no number of this enum reads as another constant in the other. */
  boolean agreesWith(EnumFieldCodec other) {
    return field.getEnumType().getValues().stream()
        .map(EnumValueDescriptor::getNumber)
        .allMatch(symbol -> Objects.equals(constants.get(symbol), other.constants.get(symbol)));
  }

  /** Fails if the Java enum lacks the number, and the other enum cannot keep it as it is. */
  void checkCarried(int symbol, EnumFieldCodec other, String name) {
    if (hasSymbol(symbol)) {
      return;
    }
    EnumDescriptor target = other.field.getEnumType();
    if (other.hasSymbol(symbol)) {
      throw new DoesNotFitSchemaException(
              "the writer's value, which %1$s lacks, has a number that the schema gives to one of its constants. Give each constant of %1$s a @Tag: the writer's number, or else one that the writer will not use"
                  .formatted(type.valueClass().getSimpleName()))
          .in(name);
    }
    if (target.findValueByNumber(symbol) == null
        && field.getEnumType().findValueByNumber(symbol) != null) {
      throw new DoesNotFitSchemaException(
              "the schema's enum " + target.getName() + " lacks this value")
          .in(name);
    }
  }

  boolean isFallback(@Nullable Object value) {
    return value == fallback;
  }

  /** Whether the constant is the one that an absent field stands for, and no other number does. */
  boolean isZero(Object value) {
    return zero.equals(numbers.get(value));
  }

  @Override
  void write(ProtoRecordWriter writer, Object value, @Nullable Object seen) {
    writer.out.putTag(number, WireInput.VARINT);
    writeValue(writer.out, value, seen);
  }

  void writeValue(ProtobufBody out, Object value, @Nullable Object seen) {
    Integer symbol =
        seen instanceof Integer read && !hasSymbol(read) && isFallback(value)
            ? read
            : numbers.get(value);
    if (symbol == null) {
      throw new DoesNotFitSchemaException(
          "the schema's enum " + field.getEnumType().getName() + " lacks this value");
    }
    out.putNumber(WireInput.VARINT, symbol);
  }

  @Override
  Object zero() {
    return zero;
  }
}
