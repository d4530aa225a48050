package dev.carryover.fuzz;

import static dev.carryover.fuzz.Topic.read;
import static dev.carryover.fuzz.Topic.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.BadRecordException;
import dev.carryover.CarryoverSerde;
import dev.carryover.thrift.ThriftStruct;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** In Protobuf and Thrift, memory follows the records and not the schemas' copies or width. */
@Tag("small-heap")
class TaggedFormatsCostTest {
  @Test
  void descriptorMayBeBuiltAnewForEachMessage() throws DescriptorValidationException {
    var file = FileDescriptorProto.newBuilder().setName("wide.proto");
    var wide = file.addMessageTypeBuilder().setName("Wide");
    for (int i = 1; i <= 500; i++) {
      wide.addFieldBuilder()
          .setName("f" + i)
          .setNumber(i)
          .setType(FieldDescriptorProto.Type.TYPE_INT32);
    }
    Topic topic = new Topic(Language.PROTOBUF.library);
    Serde<DynamicMessage> serde = CarryoverSerde.of(DynamicMessage.class, topic.config());
    for (int i = 0; i < 1000; i++) {
      Descriptor type =
          FileDescriptor.buildFrom(file.build(), new FileDescriptor[0]).getMessageTypes().get(0);
      DynamicMessage value =
          DynamicMessage.newBuilder(type).setField(type.findFieldByNumber(7), i).build();
      assertThat(read(serde, write(serde, value)).toByteString()).isEqualTo(value.toByteString());
    }
  }

  @Test
  void idlMayBeGivenAnewForEachStruct() {
    Topic topic = new Topic(Language.THRIFT.library);
    Serde<ThriftStruct> serde = CarryoverSerde.of(ThriftStruct.class, topic.config());
    for (int i = 0; i < 1000; i++) {
      String idl = "struct Wide {" + Language.each(500, "%1$d: i32 f%1$d ", "") + "}";
      ThriftStruct value = ThriftStruct.of(idl, "Wide").with("f7", i);
      assertThat(read(serde, write(serde, value))).isEqualTo(value);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"PROTOBUF", "THRIFT"})
  void serdesShareASchema(Language language) {
    Topic topic = new Topic(language.library);
    int id = topic.register(language.wide(Language.each(1000, language.field, "")));
    byte[] in = topic.record(id, language == Language.THRIFT ? new byte[1] : new byte[0]);
    Object first = read(CarryoverSerde.of(Object.class, topic.config()), in);
    List<Serde<Object>> open = new ArrayList<>();
    for (int i = 0; i < 400; i++) {
      Serde<Object> serde = CarryoverSerde.of(Object.class, topic.config());
      assertThat(read(serde, in)).isEqualTo(first);
      open.add(serde);
    }
    open.forEach(Serde::close);
  }

  @Test
  void smallRecordOfVeryWideMessagesIsRefused() {
    Topic topic = new Topic(Language.PROTOBUF.library);
    int id =
        topic.register(
            "syntax = 'proto3'; message All { repeated Wide all = 1; } message Wide {"
                + Language.each(3000, "optional int32 f%1$d = %1$d;", "")
                + "}");

    assertLimited(topic, id, "0a00".repeat(300), "0a00".repeat(8000));
  }

  @Test
  void smallRecordOfVeryWideStructsIsRefused() {
    Topic topic = new Topic(Language.THRIFT.library);
    int id =
        topic.register(
            "struct All { 1: list<Wide> all } struct Wide {"
                + Language.each(3000, "%1$d: i32 f%1$d ", "")
                + "}");

    assertLimited(topic, id, "19fcac02" + "00".repeat(301), "19fcc03e" + "00".repeat(8001));
  }

  @Test
  void longListOfAWideUnionIsRead() {
    Topic topic = new Topic(Language.THRIFT.library);
    int id =
        topic.register(
            "struct All { 1: list<Wide> all } union Wide {"
                + Language.each(400, "%1$d: i32 f%1$d ", "")
                + "}");

    assertRepublished(topic, id, "19fc904e" + "15800100".repeat(10_000) + "00");
  }

  @Test
  void longListOfWideMessagesIsRead() {
    Topic topic = new Topic(Language.PROTOBUF.library);
    int id =
        topic.register(
            "syntax = 'proto3'; message All { repeated Wide all = 1; } message Wide {"
                + Language.each(400, "optional int32 f%1$d = %1$d;", "")
                + "}");

    assertRepublished(topic, id, "0a00".repeat(5000));
  }

  private static void assertRepublished(Topic topic, int id, String body) {
    Serde<Object> serde = CarryoverSerde.of(Object.class, topic.config());
    byte[] in = topic.record(id, HexFormat.of().parseHex(body));

    assertThat(write(serde, read(serde, in))).isEqualTo(in);
  }

  private static void assertLimited(Topic topic, int id, String fewer, String more) {
    Serde<Object> serde = CarryoverSerde.of(Object.class, topic.config());
    byte[] within = topic.record(id, HexFormat.of().parseHex(fewer));
    byte[] beyond = topic.record(id, HexFormat.of().parseHex(more));

    assertThat(write(serde, read(serde, within))).isEqualTo(within);
    assertThatThrownBy(() -> read(serde, beyond))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("too many nearly empty values");
  }

  @Test
  void delimitedMessagesNestNoDeeperThanOthers() {
    Topic topic = new Topic(Language.PROTOBUF.library);
    int id =
        topic.register(
            "edition = '2023'; message Link { Link next = 1 [features.message_encoding = DELIMITED]; }");
    Serde<Object> serde = CarryoverSerde.of(Object.class, topic.config());
    byte[] deepest = topic.record(id, HexFormat.of().parseHex("0b".repeat(999) + "0c".repeat(999)));
    byte[] deeper =
        topic.record(id, HexFormat.of().parseHex("0b".repeat(5000) + "0c".repeat(5000)));

    assertThat(write(serde, read(serde, deepest))).isEqualTo(deepest);
    assertThatThrownBy(() -> read(serde, deeper)).isInstanceOf(BadRecordException.class);
  }
}
