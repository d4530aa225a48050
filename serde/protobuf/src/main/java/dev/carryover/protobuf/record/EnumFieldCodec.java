package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.Tag;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.schema.EnumNames;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Mode;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A Java enum in an enum field. Constants pair by {@code @Tag} or, if they have none, by name. What
 * is seen is the number, so that one which the Java enum lacks is written back as it came.
 */
final class EnumFieldCodec extends FieldCodec {

  final Class<?> type;
  private final Map<Integer, Object> constants = new HashMap<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final @Nullable Object fallback;

  EnumFieldCodec(FieldDescriptor field, Class<?> type) {
    super(field);
    this.type = type;
    EnumDescriptor wire = field.getEnumType();
    numbers(type)
        .forEach(
            (constant, own) -> {
              EnumValueDescriptor value =
                  tagOf(constant) != null
                      ? wire.findValueByNumber(own)
                      : wire.getValues().stream()
                          .filter(
                              each ->
                                  EnumNames.isNamed(
                                      each.getName(), wire.getName(), constant.name()))
                          .findFirst()
                          .orElse(null);
              if (value != null) {
                numbers.put(constant, value.getNumber());
              }
              if (value != null || tagOf(constant) != null) {
                constants.putIfAbsent(value == null ? own : value.getNumber(), constant);
              }
            });
    String name = Binding.defaultText(type);
    this.fallback = name == null ? null : constant(name);
  }

  /** Each constant's number in a derived schema: its tag, or its place if none has a tag. */
  static Map<Enum<?>, Integer> numbers(Class<?> type) {
    Map<Enum<?>, Integer> numbers = new LinkedHashMap<>();
    Set<Boolean> tagged = new HashSet<>();
    for (Object each : type.getEnumConstants()) {
      Enum<?> constant = (Enum<?>) each;
      Tag tag = tagOf(constant);
      tagged.add(tag != null);
      numbers.put(constant, tag == null ? ordinal(constant) : tag.value());
    }
    if (tagged.size() > 1 || new HashSet<>(numbers.values()).size() < numbers.size()) {
      throw new ConfigException(
          "Give each constant of " + type.getName() + " a @Tag of its own, or none");
    }
    return numbers;
  }

  boolean isUntagged() {
    return numbers(type).keySet().stream().allMatch(each -> tagOf(each) == null);
  }

  @SuppressWarnings("EnumOrdinal") // Only for a derived schema; reading pairs these by name.
  private static int ordinal(Enum<?> constant) {
    return constant.ordinal();
  }

  private static @Nullable Tag tagOf(Enum<?> constant) {
    try {
      return constant.getDeclaringClass().getField(constant.name()).getAnnotation(Tag.class);
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object constant(String name) {
    return Arrays.stream(type.getEnumConstants())
        .filter(constant -> ((Enum<?>) constant).name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ConfigException(
                    type.getName() + " has no constant " + name + " to be the @Default"));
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
              .formatted(type.getSimpleName()));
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
                  .formatted(type.getSimpleName()))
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
    return zero().equals(numbers.get(value));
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
    return (field.isRepeated()
            ? field.getEnumType().getValues().get(0)
            : (EnumValueDescriptor) field.getDefaultValue())
        .getNumber();
  }

  @Override
  Object parse(String text) {
    return requireNonNull(numbers.get(constant(FieldCodecs.unquoted(text))));
  }
}
