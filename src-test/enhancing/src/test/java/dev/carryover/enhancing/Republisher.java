package dev.carryover.enhancing;

import dev.carryover.CarryoverSerde;
import dev.carryover.SchemaName;
import dev.carryover.Tag;
import dev.carryover.avro.SpecificAvroSerde;
import dev.carryover.registry.SchemaRegistry;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.specific.SpecificData;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import post.Parcel;
import shop.Item;

/** A program for the agent. It republishes newer records, and prints what it wrote. */
public final class Republisher {
  private static final Map<String, String> CONFIG = Map.of("schema.registry.url", "mock://agent");

  @SchemaName("shop.Item")
  record NewerItem(int id, @Nullable NewerItem part, @Nullable String colour) {}

  @SchemaName("post.Parcel")
  record NewerParcel(@Tag(1) List<NewerPart> parts, @Tag(9) @Nullable Integer grams) {}

  @SchemaName("post.Part")
  record NewerPart(@Tag(1) int id, @Tag(9) @Nullable Integer grams) {}

  private Republisher() {}

  public static void main(String[] args) {
    if (args[0].equals("avro")) {
      avro();
    } else {
      thrift();
    }
  }

  private static void avro() {
    byte[] input = write("avro", new NewerItem(1, new NewerItem(2, null, "red"), "blue"));
    try (Serde<Item> serde = new SpecificAvroSerde<>();
        SchemaRegistry registry = SchemaRegistry.open(CONFIG)) {
      serde.configure(CONFIG, false);
      Item item = serde.deserializer().deserialize("in", input);
      Item copy = SpecificData.get().deepCopy(item.getSchema(), item);
      printBody(serde.serializer().serialize("out", Item.newBuilder(copy).setId(9).build()), 5);
      System.out.println(registry.latest("out-value").orElseThrow().schema().text());
    }
  }

  private static void thrift() {
    var parts = List.of(new NewerPart(1, 10), new NewerPart(1, 20));
    byte[] input = write("thrift-compact", new NewerParcel(parts, 30));
    try (Serde<Parcel> serde = CarryoverSerde.of(Parcel.class, CONFIG)) {
      Parcel copy = serde.deserializer().deserialize("in", input).deepCopy();
      Collections.reverse(copy.parts);
      printBody(serde.serializer().serialize("out", copy), 7);
    }
  }

  private static byte[] write(String format, Record value) {
    Map<String, String> config = new HashMap<>(CONFIG);
    config.put("carryover.format", format);
    try (Serde<Record> serde = new CarryoverSerde<>()) {
      serde.configure(config, false);
      return serde.serializer().serialize("in", value);
    }
  }

  private static void printBody(byte[] message, int start) {
    System.out.println(HexFormat.of().formatHex(message, start, message.length));
  }
}
