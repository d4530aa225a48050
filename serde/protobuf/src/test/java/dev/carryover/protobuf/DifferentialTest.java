package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Label;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto.Type;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.Carried;
import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An edit by code that knows part of a schema equals protobuf-java's edit of the whole message. */
class DifferentialTest extends Fixture {
  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomSchemaPair(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    FileDescriptorProto whole = randomFile(random);
    FileDescriptorProto readers = pruned(whole, random);
    FileDescriptorProto writers = random.nextBoolean() ? whole : pruned(whole, random);
    Descriptor oracle = first(whole);
    int id = register("in-value", base64(writers));
    registry.setCompatibility(Compatibility.NONE);
    config.put("carryover.value.schema", base64(readers));
    Serde<Carried<DynamicMessage>> serde = wrapping(DynamicMessage.class);
    RandomMessages values = new RandomMessages(random);

    for (int i = 0; i < 10; i++) {
      byte[] in = framed(id, values.message(first(writers)).toByteArray());
      Carried<DynamicMessage> read = read(serde, in);
      Descriptor type = read.value().getDescriptorForType();
      FieldDescriptor field = type.getFields().get(random.nextInt(type.getFields().size()));
      Object value = values.value(field, 3);
      byte[] out =
          write(serde, read.map(message -> message.toBuilder().setField(field, value).build()));

      FieldDescriptor same = oracle.findFieldByNumber(field.getNumber());
      byte[] edit = DynamicMessage.newBuilder(type).setField(field, value).build().toByteArray();
      Message expected =
          DynamicMessage.parseFrom(oracle, body(in)).toBuilder()
              .clearField(same)
              .mergeFrom(edit)
              .build();
      assertThat(read.value().toByteString())
          .isEqualTo(DynamicMessage.parseFrom(first(readers), body(in)).toByteString());
      assertThat(write(serde, read)).isEqualTo(in);
      assertThat(DynamicMessage.parseFrom(oracle, body(out))).isEqualTo(expected);
      assertDeclared(out);
    }
  }

  private static String base64(FileDescriptorProto file) {
    return Base64.getEncoder().encodeToString(file.toByteArray());
  }

  private static Descriptor first(FileDescriptorProto file) throws DescriptorValidationException {
    return FileDescriptor.buildFrom(file, new FileDescriptor[0]).getMessageTypes().get(0);
  }

  private static FileDescriptorProto randomFile(Random random) {
    boolean proto3 = random.nextBoolean();
    var file =
        FileDescriptorProto.newBuilder()
            .setName("r.proto")
            .setPackage("r")
            .setSyntax(proto3 ? "proto3" : "proto2");
    var symbols = file.addEnumTypeBuilder().setName("E");
    IntStream.range(0, 4).forEach(n -> symbols.addValueBuilder().setName("E" + n).setNumber(n));
    for (int m = 0; m < 3; m++) {
      var message = file.addMessageTypeBuilder().setName("M" + m);
      message.addOneofDeclBuilder().setName("choice");
      for (int n = 1; n <= 8; n++) {
        var field =
            typed(message.addFieldBuilder(), random, m)
                .setName("f" + n)
                .setNumber(n < 8 ? n : 70_000);
        int kind = n == 1 ? 0 : random.nextInt(5);
        if (kind == 0) {
          field.setOneofIndex(0);
        } else if (kind == 1 && (proto3 || field.getType() != Type.TYPE_ENUM)) {
          // Proto2 lists of enums are left out: those that a parser would reorder are refused.
          field.setLabel(Label.LABEL_REPEATED);
          if (field.getType() == Type.TYPE_SINT32 || field.getType() == Type.TYPE_DOUBLE) {
            field.getOptionsBuilder().setPacked(!proto3);
          }
        } else if (kind == 2 && (proto3 || field.getType() != Type.TYPE_ENUM)) {
          var entry = message.addNestedTypeBuilder().setName("F" + n + "Entry");
          entry.getOptionsBuilder().setMapEntry(true);
          entry
              .addFieldBuilder()
              .setName("key")
              .setNumber(1)
              .setType(Type.TYPE_SINT32)
              .setLabel(Label.LABEL_OPTIONAL);
          entry.addField(field.clone().setName("value").setNumber(2));
          field
              .setLabel(Label.LABEL_REPEATED)
              .setType(Type.TYPE_MESSAGE)
              .setTypeName(".r.M" + m + "." + entry.getName());
        }
      }
    }
    return file.build();
  }

  private static FieldDescriptorProto.Builder typed(
      FieldDescriptorProto.Builder field, Random random, int owner) {
    Type type = Type.forNumber(1 + random.nextInt(18));
    field.setLabel(Label.LABEL_OPTIONAL);
    if (type == Type.TYPE_ENUM || random.nextInt(8) == 0) {
      return field.setType(Type.TYPE_ENUM).setTypeName(".r.E");
    }
    boolean nests = type == Type.TYPE_GROUP || type == Type.TYPE_MESSAGE || random.nextInt(6) == 0;
    return nests
        ? field.setType(Type.TYPE_MESSAGE).setTypeName(".r.M" + (owner + 1) % 3)
        : field.setType(type);
  }

  /** The file less some of its fields and enum values. */
  private static FileDescriptorProto pruned(FileDescriptorProto whole, Random random) {
    var file = whole.toBuilder();
    file.getEnumTypeBuilder(0).removeValue(1 + random.nextInt(3));
    for (var message : file.getMessageTypeBuilderList()) {
      var kept =
          message.getFieldList().stream()
              .filter(field -> field.getNumber() == 1 || random.nextInt(3) > 0)
              .toList();
      var entries =
          message.getNestedTypeList().stream()
              .filter(
                  entry ->
                      kept.stream()
                          .anyMatch(field -> field.getTypeName().endsWith(entry.getName())))
              .toList();
      message.clearField().addAllField(kept).clearNestedType().addAllNestedType(entries);
    }
    return file.build();
  }

  @Default("NEW")
  enum Status {
    NEW,
    PAID
  }

  record Item(@Tag(1) String sku, UnknownFields unknown) {}

  record Order(
      @Tag(1) long qty,
      @Tag(5) List<Item> items,
      @Tag(6) Map<String, Item> extras,
      @Tag(7) String card,
      @Tag(9) Instant at,
      @Tag(10) List<Long> deltas,
      @Tag(12) Double rate,
      @Tag(13) ByteBuffer blob,
      @Tag(14) Integer priority,
      @Tag(16) Map<Integer, Status> steps,
      @Tag(17) List<Integer> codes,
      @Tag(3000) Order parent,
      UnknownFields unknown) {}

  @ParameterizedTest
  @MethodSource("seeds")
  void javaRecordBesideGeneratedCode(int seed) throws IOException {
    Random random = new Random(seed * 7919L);
    RandomMessages values = new RandomMessages(random);
    // Two messages in a row are one, merged: lists join, oneofs switch, and the order is lost.
    ByteString body = values.message(example.next.Order.getDescriptor()).toByteString();
    if (random.nextBoolean()) {
      body = body.concat(values.message(example.next.Order.getDescriptor()).toByteString());
    }
    byte[] in = framed(source("in-value", "next", "order"), body.toByteArray());
    var expected = example.next.Order.parseFrom(body).toBuilder();
    Serde<Order> serde = carrying(Order.class);
    Order o = read(serde, in);

    assertSame(o, expected.build());
    assertThat(arrived(write(serde, o))).isEqualTo(expected.build());
    byte[] settled = framed(id(in), expected.build().toByteArray());
    assertThat(republish(serde, settled, same -> same)).isEqualTo(settled);

    if (random.nextBoolean()) {
      o.deltas().add(0, -5L);
      o.codes().add(-1);
      expected.clearDeltas().addAllDeltas(List.copyOf(o.deltas())).addCodes(-1);
    }
    if (random.nextBoolean()) {
      Collections.reverse(o.items());
      List<example.next.Order.Item> items = new ArrayList<>(expected.getItemsList());
      Collections.reverse(items);
      expected.clearItems().addAllItems(items);
    }
    if (random.nextBoolean()) {
      o.steps().put(12_345, Status.PAID);
      expected.putSteps(12_345, example.next.Status.STATUS_PAID);
    }
    if (o.blob().hasRemaining() && random.nextBoolean()) {
      o.blob().put(0, (byte) 9);
      expected.setBlob(ByteString.copyFrom(o.blob().duplicate()));
    }
    String card = random.nextBoolean() ? o.card() : "new";
    if (card != null) {
      expected.setCard(card);
    }
    Order changed =
        new Order(
            seed,
            o.items(),
            o.extras(),
            card,
            o.at(),
            o.deltas(),
            null,
            o.blob(),
            o.priority(),
            o.steps(),
            o.codes(),
            o.parent(),
            o.unknown());

    assertThat(arrived(write(serde, changed))).isEqualTo(expected.setQty(seed).clearRate().build());
  }

  private static void assertSame(Order o, example.next.Order m) {
    assertThat(o.qty()).isEqualTo(m.getQty());
    assertThat(o.items())
        .map(Item::sku)
        .isEqualTo(m.getItemsList().stream().map(example.next.Order.Item::getSku).toList());
    assertThat(o.extras().keySet()).isEqualTo(m.getExtrasMap().keySet());
    assertThat(o.card()).isEqualTo(m.hasCard() ? m.getCard() : null);
    assertThat(o.at())
        .isEqualTo(
            m.hasAt() ? Instant.ofEpochSecond(m.getAt().getSeconds(), m.getAt().getNanos()) : null);
    assertThat(o.deltas()).isEqualTo(m.getDeltasList());
    assertThat(o.rate()).isEqualTo(m.hasRate() ? m.getRate() : null);
    assertThat(o.blob()).isEqualTo(m.getBlob().asReadOnlyByteBuffer());
    assertThat(o.priority()).isEqualTo(m.hasPriority() ? m.getPriority().getValue() : null);
    assertThat(o.codes()).isEqualTo(m.getCodesList());
    assertThat(o.parent() != null).isEqualTo(m.hasParent());
    if (m.hasParent()) {
      assertSame(o.parent(), m.getParent());
    }
  }
}
