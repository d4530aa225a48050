package dev.carryover.examples.sizes;

import static java.util.Comparator.comparingInt;

import dev.carryover.CarryoverSerde;
import dev.carryover.Tag;
import dev.carryover.examples.Example;
import dev.carryover.examples.Sandbox;
import dev.carryover.spi.Format;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** Writes one record in every format on the class path, and reads it back. */
public final class Sizes implements Example {
  record Person(
      @Tag(1) String userName,
      @Tag(2) @Nullable Long favoriteNumber,
      @Tag(3) List<String> interests) {}

  @SuppressWarnings("ArrayRecordComponent") // Rows are never compared.
  private record Row(String format, byte[] body, boolean readsBack) {}

  private static final Person MARTIN =
      new Person("Martin", 1337L, List.of("daydreaming", "hacking"));

  @Override
  public String name() {
    return "sizes";
  }

  @Override
  public boolean needsBroker() {
    return false;
  }

  @Override
  public Report run(Sandbox sandbox) {
    List<Row> rows =
        ServiceLoader.load(Format.class).stream()
            .map(provider -> row(provider.get().name()))
            .sorted(comparingInt(row -> -row.body().length))
            .toList();
    StringBuilder text = new StringBuilder(MARTIN + "\n\nFormat          Bytes  Body\n");
    for (Row row : rows) {
      String hex = HexFormat.of().formatHex(row.body());
      text.append("%-15s %5d  %s\n".formatted(row.format(), row.body().length, hex));
    }
    return new Report(
        text.toString(), rows.stream().filter(row -> !row.readsBack()).map(Row::format).toList());
  }

  private static Row row(String format) {
    // With the schema named in a record header, the value is the body alone.
    Map<String, String> config =
        Map.of(
            "schema.registry.url",
            "mock://sizes-" + format,
            "carryover.format",
            format,
            "value.schema.id.serializer",
            "io.confluent.kafka.serializers.schema.id.HeaderSchemaIdSerializer");
    Headers headers = new ProducerRecord<>("people", "").headers();
    try (Serde<Person> serde = CarryoverSerde.dropping(Person.class, config)) {
      byte[] body = serde.serializer().serialize("people", headers, MARTIN);
      return new Row(
          format, body, MARTIN.equals(serde.deserializer().deserialize("people", headers, body)));
    }
  }
}
