package dev.carryover.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toUnmodifiableList;

import dev.carryover.bind.Digits;
import dev.carryover.bind.Epoch;
import dev.carryover.bind.Scalar;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A type in a {@link SchemaView}. A named type is one instance wherever the view uses it. */
public sealed interface TypeView {
  /** As the format spells it, for messages. */
  String spelling();

  /** Whether null is one of its values. */
  default boolean allowsNull() {
    return this instanceof NullableView || this instanceof AnyView;
  }

  /**
   * A value without parts.
   *
   * @param kind what it means, which for an integer gives its width
   * @param unsigned whether an integer uses all of that width for values from zero up
   * @param unit the finest part of a time, if the schema limits it
   * @param digits those of a decimal, if the schema limits them
   * @param stored what is written in its place, such as a long for a timestamp or a message for a
   *     wrapped number. Null if the format has the kind itself
   */
  record ScalarView(
      String spelling,
      Scalar kind,
      boolean unsigned,
      @Nullable ChronoUnit unit,
      @Nullable Digits digits,
      @Nullable TypeView stored)
      implements TypeView {

    public ScalarView(String spelling, Scalar kind) {
      this(spelling, kind, false, null, null, null);
    }

    /** This type, standing for another kind of value. */
    public ScalarView meaning(Scalar other, @Nullable ChronoUnit itsUnit) {
      return new ScalarView(spelling, other, false, itsUnit, null, this);
    }

    /**
     * This type as Kafka Connect or Debezium meant it.
     *
     * @param name Connect's name for the logical type
     * @param type Connect's name for the stored type, such as {@code int16}
     */
    public ScalarView inConnect(@Nullable String name, @Nullable String type) {
      if (kind == Scalar.STRING) {
        return switch (Objects.toString(name)) {
          case "io.debezium.time.ZonedTimestamp" -> meaning(Scalar.OFFSET_DATE_TIME, null);
          case "io.debezium.time.ZonedTime" -> meaning(Scalar.OFFSET_TIME, null);
          case "io.debezium.data.Uuid" -> meaning(Scalar.UUID, null);
          default -> this;
        };
      }
      if (kind != Scalar.INT && kind != Scalar.LONG && kind != Scalar.BIG_INTEGER) {
        return this;
      }
      Epoch time = Epoch.ofConnect(name);
      if (time != null) {
        return meaning(time.kind(), time.unit());
      }
      return switch (Objects.toString(type)) {
        case "int8" -> meaning(Scalar.BYTE, null);
        case "int16" -> meaning(Scalar.SHORT, null);
        default -> this;
      };
    }
  }

  record ListView(String spelling, TypeView element, boolean isSet) implements TypeView {}

  record MapView(String spelling, TypeView key, TypeView value) implements TypeView {}

  /**
   * A value of one of the members, none of which is nullable. With no members there is no value.
   * Alternatives that have names and numbers are a {@linkplain StructView#oneofs oneof} instead.
   *
   * @param common fields that a value has beside those of its member
   */
  record UnionView(String spelling, List<TypeView> members, @Nullable StructView common)
      implements TypeView {
    public UnionView {
      members = List.copyOf(members);
    }
  }

  /** Null, or a value of the type. If null is all that it can be, the type is an empty union. */
  record NullableView(String spelling, TypeView type) implements TypeView {}

  /** A value that the schema leaves open. */
  record AnyView(String spelling) implements TypeView {}

  sealed interface NamedView extends TypeView {
    Declaration declaration();

    @Override
    default String spelling() {
      return declaration().spelling();
    }
  }

  /** Always this many bytes. */
  record FixedView(Declaration declaration, int size) implements NamedView {}

  /** The default symbol, if any, is what a reader takes an unknown or missing one for. */
  record EnumView(Declaration declaration, List<Symbol> symbols, @Nullable String defaultSymbol)
      implements NamedView {
    public EnumView {
      symbols = List.copyOf(symbols);
    }

    /** The number is null in a format that goes by names. */
    public record Symbol(String name, @Nullable Integer number, @Nullable String doc) {}
  }

  /** A record, message, struct or object. It may hold itself, so it equals only itself. */
  final class StructView implements NamedView {
    private final Declaration declaration;
    private List<FieldView> fields = List.of();
    private @Nullable TypeView others;
    boolean isUnion;

    StructView(Declaration declaration) {
      this.declaration = declaration;
    }

    void define(List<FieldView> ownFields, @Nullable TypeView ofOthers) {
      fields = List.copyOf(ownFields);
      others = ofOthers;
    }

    @Override
    public Declaration declaration() {
      return declaration;
    }

    public List<FieldView> fields() {
      return fields;
    }

    /** If it is open, the type of the fields that it admits without declaring them; else null. */
    public @Nullable TypeView others() {
      return others;
    }

    /** Whether it is declared as a choice among its fields, and so is one oneof as a whole. */
    public boolean isUnion() {
      return isUnion;
    }

    /** The groups of fields of which at most one is set, by name. */
    public Map<String, List<FieldView>> oneofs() {
      return fields.stream()
          .filter(field -> field.oneof() != null)
          .collect(groupingBy(FieldView::oneof, LinkedHashMap::new, toUnmodifiableList()));
    }

    @Override
    public String toString() {
      return spelling();
    }
  }

  /** The one type for these alternatives. A nullable one makes the whole nullable. */
  static TypeView anyOf(String spelling, List<TypeView> members, boolean nullable) {
    List<TypeView> plain =
        members.stream()
            .map(each -> each instanceof NullableView orNull ? orNull.type() : each)
            .filter(each -> !(each instanceof UnionView union && union.members().isEmpty()))
            .toList();
    TypeView type = plain.size() == 1 ? plain.get(0) : new UnionView(spelling, plain, null);
    boolean orNull = nullable || members.stream().anyMatch(NullableView.class::isInstance);
    return orNull ? new NullableView(spelling, type) : type;
  }
}
