package dev.carryover.benchmarks;

import dev.carryover.benchmarks.ReaderRecords.Renamable;
import java.util.List;
import java.util.Objects;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.util.Utf8;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serializer;

/** Who is timed: a library and a kind of value. */
public enum Contender {
  APACHE_GENERIC("Apache Avro, generic"),
  APACHE_GENERATED("Apache Avro, generated"),
  APICURIO_GENERIC("Apicurio, generic"),
  APICURIO_GENERATED("Apicurio, generated"),
  GENERIC("Carryover, `GenericRecord`"),
  GENERATED("Carryover, generated"),
  RECORD("Carryover, Java record");

  static final String NEW_NAME = "republished";
  private static final Utf8 NEW_NAME_UTF8 = new Utf8(NEW_NAME);

  final String label;

  Contender(String label) {
    this.label = label;
  }

  /** Whether it works on bodies alone, with no header or registry. */
  boolean isBare() {
    return this == APACHE_GENERIC || this == APACHE_GENERATED;
  }

  boolean isCarryover() {
    return this == GENERIC || this == GENERATED || this == RECORD;
  }

  boolean isGenerated() {
    return this == APACHE_GENERATED || this == APICURIO_GENERATED || this == GENERATED;
  }

  /** Apache Avro on the same kind of value or, as it has no Java records, on either kind. */
  List<Contender> peers() {
    if (isBare()) {
      return List.of();
    }
    return this == RECORD
        ? List.of(APACHE_GENERIC, APACHE_GENERATED)
        : List.of(isGenerated() ? APACHE_GENERATED : APACHE_GENERIC);
  }

  static Object renamed(Object value) {
    if (value instanceof Record) {
      return ((Renamable) value).renamed(NEW_NAME);
    }
    ((IndexedRecord) value).put(0, NEW_NAME_UTF8);
    return value;
  }

  /** A serde, called as Kafka Streams calls it. */
  record Kafka(Serializer<Object> serializer, Deserializer<?> deserializer, Headers headers)
      implements Codec {
    @SuppressWarnings("unchecked") // It is given only its own type's values.
    Kafka(Serde<?> serde) {
      this(
          (Serializer<Object>) serde.serializer(),
          serde.deserializer(),
          new ProducerRecord<>("in", "").headers());
    }

    @Override
    public byte[] encode(Object value) {
      return Objects.requireNonNull(serializer.serialize("out", headers, value));
    }

    @Override
    public Object decode(byte[] payload) {
      return Objects.requireNonNull(deserializer.deserialize("in", headers, payload));
    }
  }
}
