package dev.carryover.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.schema.Edit;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.SchemaDiff;
import dev.carryover.schema.SchemaView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.StructView;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The same types look the same through the view of every format. */
class SchemaViewTest {
  private static StructView order(SchemaView view) {
    return (StructView)
        view.declared().stream()
            .filter(type -> type.declaration().name().equals("Order"))
            .findFirst()
            .orElseThrow();
  }

  private static SchemaView view(Oracle format, Shop shop) {
    return Views.of(format.library.schema(shop.order()), Map.of());
  }

  @ParameterizedTest
  @EnumSource
  void hasEveryFieldWithItsNumberAndType(Oracle format) {
    assertIs(Shop.THIRD.order(), order(view(format, Shop.THIRD)), format);
  }

  private static void assertIs(Type expected, TypeView found, Oracle format) {
    TypeView type = found instanceof NullableView nullable ? nullable.type() : found;
    if (expected instanceof Type.Shape shape) {
      StructView struct = (StructView) type;
      assertThat(struct.declaration().name()).isEqualTo(shape.name());
      assertThat(struct.others()).isNull();
      assertThat(struct.fields())
          .map(FieldView::name)
          .isEqualTo(shape.fields().stream().map(Type.Field::name).toList());
      for (FieldView field : struct.fields()) {
        Type.Field own = shape.field(field.name());
        assertThat(field.number()).isEqualTo(format.pairsByNumber() ? own.tag() : null);
        assertThat(field.required()).isFalse();
        if (own.type() == Type.Text.NULLABLE || own.type() instanceof Type.Shape) {
          assertThat(field.nullable()).as(field.name()).isTrue();
        }
        assertIs(own.type(), field.type(), format);
      }
    } else if (expected instanceof Type.Symbols symbols) {
      assertThat(((EnumView) type).symbols())
          .isEqualTo(
              symbols.names().stream()
                  .map(
                      name ->
                          new Symbol(
                              name,
                              format.pairsByNumber() ? symbols.names().indexOf(name) : null,
                              null))
                  .toList());
    } else if (expected instanceof Type.ListOf) {
      assertIs(expected.element(), ((ListView) type).element(), format);
    } else if (expected instanceof Type.MapOf) {
      assertIs(Type.Text.EMPTY_BY_DEFAULT, ((MapView) type).key(), format);
      assertIs(expected.element(), ((MapView) type).value(), format);
    } else {
      assertThat(Views.show(type)).isEqualTo("STRING");
    }
  }

  @ParameterizedTest
  @EnumSource
  void theDiffFindsEachAddedFieldWhereverItsTypeIsUsed(Oracle format) {
    assertThat(SchemaDiff.of(view(format, Shop.FIRST), view(format, Shop.FIRST))).isEmpty();
    assertThat(SchemaDiff.of(view(format, Shop.FIRST), view(format, Shop.BRANCH)))
        .allSatisfy(
            entry -> assertThat(entry.edits()).map(Edit::kind).containsExactly(Edit.Kind.ADDED))
        .map(entry -> entry.after().path())
        .containsExactly("gift.batch", "items[].batch", "spares{}.batch", "channel");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          AVRO | {'type':'record','name':'Order','fields':[{'name':'next','type':{'type':'array','items':'Order'}}]}
          PROTOBUF | message Order { repeated Order next = 1; }
          THRIFT | struct Order { 1: list<Order> next }
          JSON | {'title':'Order','properties':{'next':{'items':{'$ref':'#'}}}}
          """)
  void aTypeThatHoldsItselfIsOneInstance(String type, String text) {
    StructView order = order(Views.of(type, text.replace('\'', '"')));

    assertThat(((ListView) order.fields().get(0).type()).element()).isSameAs(order);
  }
}
