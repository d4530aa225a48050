package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.carryover.registry.SchemaText;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TFieldRequirementType;
import org.apache.thrift.meta_data.FieldMetaData;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThriftViewTest {
  @Test
  void fieldsAreAsThriftsCompilerSawThem() throws IOException {
    SchemaView view = Views.of("THRIFT", Files.readString(Path.of("src/test/thrift/shop.thrift")));

    List<FieldView> fields = Views.struct(view, shop.thrift.Order.class.getName()).fields();

    assertThat(fields).hasSize(shop.thrift.Order.metaDataMap.size());
    for (FieldView field : fields) {
      FieldMetaData own =
          shop.thrift.Order.metaDataMap.get(
              shop.thrift.Order._Fields.findByThriftId(field.number()));
      assertThat(field.name()).isEqualTo(own.fieldName);
      assertThat(field.required()).isEqualTo(own.requirementType == TFieldRequirementType.REQUIRED);
      assertThat(field.type())
          .isInstanceOf(
              switch (own.valueMetaData.type) {
                case TType.STRUCT -> StructView.class;
                case TType.LIST -> ListView.class;
                case TType.MAP -> MapView.class;
                default -> ScalarView.class;
              });
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          byte a = 3 | BYTE | 3
          Small a | SHORT |
          bool a = true | BOOLEAN | true
          uuid a | UUID |
          binary a = "é" | BYTES | "Ã©"
          set<E> a = [E.TWO] | set<E> | ["TWO"]
          map<E, i64> a = {1: 5} | map<E, LONG> | {"ONE":5}
          P a = {"on": 1} | P | {"on":true}
          """)
  void typesAndDefaultsAreExact(String declaration, String type, String byDefault) {
    String text =
        "typedef i16 Small enum E { ONE = 1, TWO } struct P { 1: bool on } struct S { 1: %s }";

    FieldView field =
        Views.struct(Views.of("THRIFT", text.formatted(declaration)), "S").fields().get(0);

    assertThat(Views.show(field.type())).isEqualTo(type);
    assertThat(field.defaultJson()).isEqualTo(byDefault);
  }

  @Test
  void docsAndNamespacesComeFromEachTypesOwnFile() {
    String order =
        """
        include "money.thrift"
        namespace java shop
        enum Unused { /** Not yet. */ NEW = 3 }
        /**
         * One payment,
         * of either kind.
         */
        union Payment {
          /** In notes. */
          4: money.Money cash, // Not /** a doc */.
          7: string card
        }""";
    var money = new SchemaText("THRIFT", "namespace * bank /** An amount. */ struct Money {}");
    var reference = new SchemaText.Reference("money.thrift", "money", 1);

    SchemaView view =
        Views.of(
            new SchemaText("THRIFT", order, List.of(reference)), Map.of("money.thrift", money));

    assertThat(Views.names(view.declared())).containsExactly("shop.Unused", "shop.Payment");
    assertThat(view.find("bank.Money").declaration().doc()).isEqualTo("An amount.");
    assertThat(((EnumView) view.find("shop.Unused")).symbols())
        .containsExactly(new Symbol("NEW", 3, "Not yet."));
    StructView payment = Views.struct(view, "shop.Payment");
    assertThat(payment.declaration().doc()).isEqualTo("One payment,\nof either kind.");
    assertThat(payment.oneofs().get("Payment"))
        .map(FieldView::number, FieldView::doc)
        .containsExactly(tuple(4, "In notes."), tuple(7, null));
  }
}
