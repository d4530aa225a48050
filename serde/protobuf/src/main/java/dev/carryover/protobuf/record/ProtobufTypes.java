package dev.carryover.protobuf.record;

import com.google.protobuf.Message;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.Library;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.bind.UnionType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;

/** Which of the application's types Protobuf reads and writes as a whole value. */
public final class ProtobufTypes {
  private static final Set<Scalar> MAP_KEYS =
      Set.of(Scalar.STRING, Scalar.UUID, Scalar.INT, Scalar.LONG, Scalar.BOOLEAN);

  public static final Dialect DIALECT =
      new Dialect(
          Library.NONE,
          Message.class::isAssignableFrom,
          key -> key instanceof ScalarType scalar && MAP_KEYS.contains(scalar.kind()),
          false);

  private ProtobufTypes() {}

  /** The record or class itself, or those that a sealed type permits. */
  public static List<ObjectType> alternatives(Class<?> type, JavaTypes types) {
    return alternatives(types.of(type, DIALECT));
  }

  static List<ObjectType> alternatives(JavaType type) {
    List<ObjectType> all = new ArrayList<>();
    for (JavaType each : UnionType.alternativesOf(type)) {
      if (!(each instanceof ObjectType object)) {
        throw new ConfigException(
            "Protobuf needs a message, a record, a class or a sealed type of records and classes, and %s is none. Make it the member of a record"
                .formatted(each.valueClass().getName()));
      }
      all.add(object);
    }
    return all;
  }
}
