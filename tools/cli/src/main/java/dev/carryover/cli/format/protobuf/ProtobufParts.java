package dev.carryover.cli.format.protobuf;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.carryover.bind.Scalar;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Protobuf's dynamic messages. */
final class ProtobufParts implements ValueParts {
  private static final Set<String> FREE_FORM =
      Set.of("google.protobuf.Struct", "google.protobuf.Value", "google.protobuf.ListValue");

  @Override
  public TypeView typeOf(Object value, SchemaView schema) {
    return requireNonNull(schema.find(((Message) value).getDescriptorForType().getFullName()));
  }

  @Override
  public @Nullable Object field(Object record, int position, String name) {
    Message message = (Message) record;
    FieldDescriptor field = ProtobufSchemas.fields(message.getDescriptorForType()).get(position);
    return field.hasPresence() && !message.hasField(field) ? null : message.getField(field);
  }

  @Override
  public @Nullable JsonNode undeclared(Object record, Set<String> declared) {
    requireDeclared((Message) record);
    return null;
  }

  private static void requireDeclared(Message message) {
    if (!message.getUnknownFields().isEmpty()) {
      throw new Fault(
          "the message has the fields %s, which its own schema does not declare"
              .formatted(message.getUnknownFields().asMap().keySet()));
    }
  }

  /** Of two entries with one key, the later counts. */
  @Override
  public Collection<? extends Map.Entry<?, ?>> entries(Object map) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (Object entry : (List<?>) map) {
      requireDeclared((Message) entry);
      entries.put(part((Message) entry, 1), part((Message) entry, 2));
    }
    return entries.entrySet();
  }

  private static Object part(Message message, int number) {
    return message.getField(message.getDescriptorForType().findFieldByNumber(number));
  }

  @Override
  public Object scalar(TypeView type, Object value) {
    if (value instanceof EnumValueDescriptor symbol) {
      return symbol.getIndex() < 0 ? String.valueOf(symbol.getNumber()) : symbol.getName();
    } else if (value instanceof ByteString bytes) {
      return bytes.toByteArray();
    } else if (value instanceof Message message) {
      return wellKnown((ScalarView) type, message);
    } else if (!((ScalarView) type).unsigned()) {
      return value;
    } else if (value instanceof Integer bits) {
      return Integer.toUnsignedLong(bits);
    }
    return new BigInteger(Long.toUnsignedString((Long) value));
  }

  private Object wellKnown(ScalarView type, Message message) {
    requireDeclared(message);
    if (type.unit() == null) {
      return scalar(type, part(message, 1));
    }
    long seconds = (Long) part(message, 1);
    int nanos = (Integer) part(message, 2);
    try {
      return type.kind() == Scalar.INSTANT
          ? Instant.ofEpochSecond(seconds, nanos)
          : BigDecimal.valueOf(seconds).add(BigDecimal.valueOf(nanos, 9));
    } catch (DateTimeException | ArithmeticException e) {
      throw new Fault("the time is out of range", e);
    }
  }

  @Override
  public boolean isFreeForm(TypeView type) {
    return type instanceof StructView struct && FREE_FORM.contains(struct.declaration().fullName());
  }

  @Override
  public JsonNode json(Object freeForm) {
    return ProtobufJson.print((Message) freeForm);
  }
}
