package dev.carryover.integration.confluent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.TextFormat;
import dev.carryover.CarryoverSerializer;
import dev.carryover.registry.SchemaText;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;

/** Confluent's registry takes each spelling of a Protobuf file for a schema of its own. */
class ProtobufRollbackTest extends OnConfluent {
  /** What protoc puts in the generated class. */
  private static final String DESCRIPTOR =
      """
      name: "tagged.proto" package: "shop" syntax: "proto3"
      options { java_package: "example" optimize_for: SPEED java_multiple_files: true }
      message_type {
        name: "Tagged"
        field { name: "user_id" number: 1 label: LABEL_OPTIONAL type: TYPE_STRING json_name: "userId" }
        field { name: "labels" number: 2 label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".shop.Tagged.LabelsEntry" }
        nested_type {
          name: "LabelsEntry" options { map_entry: true }
          field { name: "key" number: 1 label: LABEL_OPTIONAL type: TYPE_STRING }
          field { name: "value" number: 2 label: LABEL_OPTIONAL type: TYPE_STRING }
        }
        nested_type { name: "Inner" }
      }
      """;

  /** What Confluent's serializer 8.3.1 makes of it, but for white space. */
  private static final SchemaText THEIRS =
      new SchemaText(
          "PROTOBUF",
          """
          syntax = "proto3";
          package shop;

          option java_package = "example";
          option java_multiple_files = true;
          option optimize_for = SPEED;

          message Tagged {
            string user_id = 1 [json_name = "userId"];
            repeated .shop.Tagged.LabelsEntry labels = 2;
            message LabelsEntry {
              option map_entry = true;
              string key = 1;
              string value = 2;
            }
            message Inner {
            }
          }
          """);

  private final Descriptor type;
  private DynamicMessage tagged;

  ProtobufRollbackTest() throws Exception {
    var file = TextFormat.parse(DESCRIPTOR, FileDescriptorProto.class);
    type = FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
    tagged = DynamicMessage.newBuilder(type).setField(type.findFieldByNumber(1), "u").build();
  }

  private int keyId(Map<String, Object> setting) {
    try (var keys = new CarryoverSerializer<Object>()) {
      var config = new HashMap<>(setting);
      config.put("schema.registry.url", server.url());
      keys.configure(config, true);
      return idOf(keys.serialize("tags", tagged));
    }
  }

  private static int idOf(byte[] record) {
    return ByteBuffer.wrap(record).getInt(1);
  }

  @Test
  void theirSerializerFindsWhatAValueRegistered() {
    int id = idOf(write("tags", tagged));

    assertThat(registry.lookup("tags-value", THEIRS).orElseThrow().id()).isEqualTo(id);
  }

  @Test
  void aSubjectWithThePlainSpellingGetsNoNewVersion() {
    int id = keyId(Map.of());
    SchemaText plain = registry.schema(id).orElseThrow();
    assertThat(plain.text()).contains("map<string, string> labels = 2;");
    registry.register("tags-value", plain);

    assertThat(idOf(write("tags", tagged))).isEqualTo(id);
    assertThat(registry.versions("tags-value")).containsExactly(1);
  }

  /**
   * Their text gives the entry type the first index within {@code Tagged}, and ours gives it none.
   */
  @Test
  void aMessageThatFollowsAMapHasTheIndexOfTheRegistrysText() {
    var inner = DynamicMessage.getDefaultInstance(type.findNestedTypeByName("Inner"));
    var serializer = serde(DynamicMessage.class).serializer();
    registry.register("plain-value", registry.schema(keyId(Map.of())).orElseThrow());
    registry.register("theirs-value", THEIRS);

    for (int i = 0; i < 2; i++) {
      assertThat(serializer.serialize("theirs", inner)).containsExactly(0, 0, 0, 0, 2, 4, 0, 2);
      assertThat(serializer.serialize("fresh", inner)).containsExactly(0, 0, 0, 0, 2, 4, 0, 2);
      assertThat(serializer.serialize("plain", inner)).containsExactly(0, 0, 0, 0, 1, 4, 0, 0);
    }
    assertThat(registry.versions("theirs-value")).containsExactly(1);
  }

  @Test
  void aRegistryThatNormalizesTheirSpellingAwayGetsTheIndexOfItsOwn() {
    registry.register("in-value", THEIRS);
    server.normalizeTo(registry.schema(keyId(Map.of())).orElseThrow().text());
    var serde = serde(DynamicMessage.class);
    var inner = serde.deserializer().deserialize("in", new byte[] {0, 0, 0, 0, 1, 4, 0, 2});

    assertThat(serde.serializer().serialize("out", inner)).containsExactly(0, 0, 0, 0, 2, 4, 0, 0);
  }

  @Test
  void aKeyThatFollowsAMapIsNotMovedEither() {
    registry.register("tags-key", THEIRS);
    tagged = DynamicMessage.getDefaultInstance(type.findNestedTypeByName("Inner"));

    assertThatThrownBy(() -> keyId(Map.of())).hasMessageContaining("use.schema.id=1");
  }

  @Test
  void keysAreNotMovedToOtherPartitions() {
    int theirs = registry.register("tags-key", THEIRS);

    assertThatThrownBy(() -> keyId(Map.of()))
        .isInstanceOf(ConfigException.class)
        .hasMessageContaining("use.schema.id=" + theirs);
    assertThat(keyId(Map.of("use.schema.id", theirs))).isEqualTo(theirs);
    assertThat(keyId(Map.of("auto.register.schemas", false))).isEqualTo(theirs);
    assertThat(registry.versions("tags-key")).containsExactly(1);
  }
}
