package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Struct;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.StructView;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtobufViewTest {
  @Test
  void everyMessageOfProtobufsOwnFilesIsAsItsDescriptorSays() {
    for (FileDescriptor file :
        List.of(Struct.getDescriptor().getFile(), DescriptorProtos.getDescriptor())) {
      SchemaView view =
          Views.of("PROTOBUF", Base64.getEncoder().encodeToString(file.toProto().toByteArray()));
      for (Descriptor message : file.getMessageTypes()) {
        StructView struct = Views.struct(view, message.getFullName());
        assertThat(struct.fields()).hasSameSizeAs(message.getFields());
        assertThat(struct.oneofs()).hasSameSizeAs(message.getRealOneofs());
        for (FieldView field : struct.fields()) {
          FieldDescriptor own = message.findFieldByNumber(field.number());
          assertThat(field.name()).isEqualTo(own.getName());
          assertThat(field.required()).isEqualTo(own.isRequired());
          assertThat(field.nullable() || field.required()).isEqualTo(own.hasPresence());
          assertThat(field.defaultJson() != null).isEqualTo(own.hasDefaultValue());
          assertThat(field.type() instanceof MapView).isEqualTo(own.isMapField());
          assertThat(field.type() instanceof ListView)
              .isEqualTo(own.isRepeated() && !own.isMapField());
        }
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          optional sint32 a = 1 [default = -5] | INT | -5
          optional fixed32 a = 1 [default = 4294967295] | unsigned INT | 4294967295
          optional uint64 a = 1 [default = 18446744073709551615] | unsigned LONG | 18446744073709551615
          optional float a = 1 [default = inf] | FLOAT | "Infinity"
          optional bytes a = 1 [default = "ab"] | BYTES | "ab"
          optional E a = 1 [default = TWO] | E | "TWO"
          repeated bool a = 1 | list<BOOLEAN> |
          map<sfixed64, double> a = 1 | map<LONG, DOUBLE> |
          optional google.protobuf.Timestamp a = 1 | INSTANT in Nanos as google.protobuf.Timestamp |
          optional google.protobuf.UInt32Value a = 1 | unsigned INT as google.protobuf.UInt32Value |
          """)
  void typesAndDefaultsAreExact(String declaration, String type, String byDefault) {
    String text =
        """
        import "google/protobuf/timestamp.proto"; import "google/protobuf/wrappers.proto";
        enum E { ONE = 1; TWO = 2; } message M { %s; }""";

    FieldView field =
        Views.struct(Views.of("PROTOBUF", text.formatted(declaration)), "M").fields().get(0);

    assertThat(Views.show(field.type())).isEqualTo(type);
    assertThat(field.defaultJson()).isEqualTo(byDefault);
  }

  @Test
  void commentsAreDocsInImportedFilesToo() {
    String order =
        """
        syntax = "proto3"; package shop; import "money.proto";
        // One order.
        message Order {
          enum Unused {
            // Not yet.
            NEW = 0;
          }
          oneof payment {
            // In notes.
            bank.Money cash = 4;
            string card = 7;
          }
        }""";
    var money = new SchemaText("PROTOBUF", "package bank;\n/** An amount. */\nmessage Money {}");
    var reference = new SchemaText.Reference("money.proto", "money", 1);

    SchemaView view =
        Views.of(
            new SchemaText("PROTOBUF", order, List.of(reference)), Map.of("money.proto", money));

    assertThat(view.root()).isNull();
    assertThat(Views.names(view.declared())).containsExactly("shop.Order", "shop.Order.Unused");
    assertThat(view.all())
        .map(type -> type.declaration().doc())
        .containsExactly("One order.", null, "An amount.");
    assertThat(((EnumView) view.find("shop.Order.Unused")).symbols())
        .containsExactly(new Symbol("NEW", 0, "Not yet."));
    assertThat(Views.struct(view, "shop.Order").oneofs().get("payment"))
        .map(FieldView::number, FieldView::doc)
        .containsExactly(tuple(4, "In notes."), tuple(7, null));
  }
}
