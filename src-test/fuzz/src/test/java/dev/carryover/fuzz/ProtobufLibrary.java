package dev.carryover.fuzz;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.protobuf.ProtobufFormat;
import dev.carryover.protobuf.ProtobufSchemas;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.Map;

final class ProtobufLibrary implements Library {
  private static final String TEXT =
      """
      syntax = "proto3";
      package shop;
      import "google/protobuf/timestamp.proto";
      message Order {
        string id = 1; int64 qty = 2; Status status = 3; repeated Item items = 4;
        Order next = 5; map<string, Item> gifts = 6; repeated double samples = 10;
        oneof payment { string card = 11; Item barter = 12; sint32 cash = 13; }
        optional fixed32 pin = 14; bytes blob = 15; repeated Status history = 16;
        google.protobuf.Timestamp at = 17; map<int32, bool> flags = 18;
      }
      message Item { string sku = 7; int32 count = 8; string note = 9; }
      enum Status { OTHER = 0; NEW = 1; LOST = 2; }
      """;

  private final Descriptor order =
      ProtobufSchemas.descriptor(new ProtobufFormat().parse(schema(), Map.of(), null))
          .findMessageTypeByName("Order");

  @Override
  public String format() {
    return "protobuf";
  }

  @Override
  public SchemaText schema() {
    return new SchemaText("PROTOBUF", TEXT);
  }

  @Override
  public List<String> otherSchemas() {
    return List.of(
        Base64.getEncoder().encodeToString(order.getFile().toProto().toByteArray()),
        """
        syntax = "proto2";
        import "google/protobuf/descriptor.proto";
        option java_package = "a.b"; // comment
        extend google.protobuf.FieldOptions { optional Order.G mark = 5000; }
        message Order {
          required string id = 1 [default = "a\\n\\001", json_name = "x", (mark) = { f: 1.5 }];
          optional uint64 qty = 2 [default = 0x10, deprecated = true];
          optional E status = 3 [default = B];
          repeated sfixed32 more = 19 [packed = true];
          optional group G = 20 { optional float f = 1 [default = -inf]; }
          enum E { option allow_alias = true; A = 0; B = -1; C = -1; reserved 5 to 7; }
          reserved 30, 40 to 50; reserved "old"; extensions 100 to max;
        }
        service S { rpc Get (Order) returns (stream Order); }
        """,
        """
        edition = "2024";
        import option "google/protobuf/java_features.proto";
        option features = { field_presence: IMPLICIT [pb.java] < large_enum: true > };
        export message Order {
          string id = 1 [features.field_presence = LEGACY_REQUIRED, features.utf8_validation = NONE];
          Order next = 20 [features.message_encoding = DELIMITED];
          repeated E more = 19 [features.repeated_field_encoding = EXPANDED];
          local enum E { option features.enum_type = CLOSED; A = 1; reserved B; }
          extensions 2 to 4;
        }
        extend Order { int64 qty = 2 [default = 017]; }
        """);
  }

  @Override
  public byte[] framing() {
    return new byte[] {0};
  }

  @Override
  public List<byte[]> bodies() throws IOException {
    return List.of(
        encode("id: 'a' barter { sku: 'x' }"),
        encode(
            """
            id: 'é1' qty: 300 status: LOST items { sku: 'tea' count: 1 note: 'x' }
            items { sku: 'mug' count: -2 } next { id: 'b' card: 'c' next {} }
            gifts { key: 'a' value { sku: 'pot' note: 'y' } } gifts { key: 'b' value {} }
            samples: [1.5, 2] cash: -3 pin: 0 blob: 'ab' history: [NEW, LOST] at { seconds: 1 }
            flags { key: 1 value: true }"""));
  }

  private byte[] encode(String text) throws IOException {
    DynamicMessage.Builder message = DynamicMessage.newBuilder(order);
    TextFormat.merge(text, message);
    return message.build().toByteArray();
  }

  @Override
  public Object decode(byte[] body) throws IOException {
    return DynamicMessage.parseFrom(order, body);
  }
}
