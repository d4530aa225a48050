package dev.carryover.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Seeded values of any message type. */
record RandomMessages(Random random) {
  DynamicMessage message(Descriptor type) {
    return message(type, 0);
  }

  private DynamicMessage message(Descriptor type, int depth) {
    if (type.getFile().getName().matches("google/protobuf/(timestamp|duration).proto")) {
      return DynamicMessage.newBuilder(type)
          .setField(type.findFieldByNumber(1), (long) random.nextInt(1 << 30))
          .setField(type.findFieldByNumber(2), random.nextInt(1000))
          .build();
    }
    DynamicMessage.Builder out = DynamicMessage.newBuilder(type);
    for (FieldDescriptor field : type.getFields()) {
      boolean tooDeep = depth > 5 && field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
      if (type.getOptions().getMapEntry()
          || (!tooDeep && random.nextInt(4) > (depth > 3 ? 1 : 0))) {
        out.setField(field, value(field, depth));
      }
    }
    return out.build();
  }

  /** A value to set the field to. */
  Object value(FieldDescriptor field, int depth) {
    if (!field.isRepeated()) {
      return single(field, depth);
    }
    Set<Object> keys = new HashSet<>();
    return Stream.generate(() -> single(field, depth))
        .limit(random.nextInt(3))
        .filter(
            item ->
                !field.isMapField()
                    || keys.add(
                        ((Message) item).getField(field.getMessageType().findFieldByNumber(1))))
        .toList();
  }

  private Object single(FieldDescriptor field, int depth) {
    long bits = random.nextInt(8) == 0 ? 0 : random.nextLong() >> random.nextInt(64);
    return switch (field.getJavaType()) {
      case INT -> (Object) (int) bits;
      case LONG -> (Object) bits;
      case FLOAT -> (Object) (bits / 7f);
      case DOUBLE -> (Object) (bits / 7d);
      case BOOLEAN -> (Object) random.nextBoolean();
      case STRING ->
          (random.nextBoolean() ? "aé😀" : "ab").repeat(random.nextInt(4) * random.nextInt(9));
      case BYTE_STRING -> ByteString.copyFrom(BigInteger.valueOf(bits).toByteArray());
      case ENUM ->
          field
              .getEnumType()
              .getValues()
              .get(random.nextInt(field.getEnumType().getValues().size()));
      case MESSAGE -> message(field.getMessageType(), depth + 1);
    };
  }
}
