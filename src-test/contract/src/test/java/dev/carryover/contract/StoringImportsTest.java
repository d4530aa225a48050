package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A stored record may be of a type that its writer's schema only refers to. */
class StoringImportsTest {
  record Address(@Tag(1) String city, UnknownFields unknown) {}

  record Order(@Tag(1) Address to, UnknownFields unknown) {}

  @Test
  void messageOfAnImportedFileSurvives() throws Exception {
    try (Topics topics = new Topics(Oracle.PROTOBUF)) {
      String syntax = "syntax = \"proto3\"; ";
      topics.registry.register(
          "address",
          new SchemaText(
              "PROTOBUF", syntax + "message Address { string city = 1; string code = 2; }"));
      topics.registry.register(
          "in-value",
          new SchemaText(
              "PROTOBUF",
              syntax + "import \"address.proto\"; message Order { Address to = 1; }",
              List.of(new SchemaText.Reference("address.proto", "address", 1))));
      byte[] in = HexFormat.of().parseHex("0000000002" + "00" + "0a06" + "0a0161" + "120162");

      Order back = Storage.JACKSON.andBack(topics.read(Order.class, in));

      assertThat(back.to().unknown().names()).containsExactly("code");
      assertThat(topics.write("out", back)).isEqualTo(in);
    }
  }
}
