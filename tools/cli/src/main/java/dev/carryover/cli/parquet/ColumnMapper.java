package dev.carryover.cli.parquet;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Epoch;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.cli.parquet.Column.Field;
import dev.carryover.cli.parquet.Column.Leaf;
import dev.carryover.cli.parquet.Column.ListOf;
import dev.carryover.cli.parquet.Column.MapOf;
import dev.carryover.cli.parquet.Column.Shape;
import dev.carryover.cli.parquet.Column.Struct;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NamedView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Makes room in a column for the types of one schema, and gives what writes their values there.
 * Schemas are mapped newest first, so the newest gives the names and the order.
 */
final class ColumnMapper {
  /** The column for the properties that an open object has and does not declare. */
  private static final String UNDECLARED = "_undeclared";

  /** A few types that each use the next twice would otherwise make millions of columns. */
  private static final int MAX_COLUMNS = 5_000;

  interface Writer {
    void write(Object value, RowWriter out);
  }

  /** A value did not fit its column, which has a wider type now. The file must be begun again. */
  static final class Widened extends Fault {
    private static final long serialVersionUID = 1;
    final boolean isText;

    Widened(boolean isText) {
      super("the value does not fit its column");
      this.isText = isText;
    }
  }

  private final ValueParts parts;
  private final Set<StructView> entered = new HashSet<>();
  private int columns;

  ColumnMapper(ValueParts parts) {
    this.parts = parts;
  }

  /** The writer takes no null. Throws a {@link Fault} if columns cannot hold the type. */
  Writer map(TypeView nullable, Column column) {
    if (++columns > MAX_COLUMNS) {
      throw new Fault(
          "the schema needs more than %d columns, which is the limit".formatted(MAX_COLUMNS));
    }
    TypeView type = nullable instanceof NullableView orNull ? orNull.type() : nullable;
    if (!(type instanceof UnionView union) || parts.isFreeForm(type)) {
      return member(type, column, place(type, column, Set.of()));
    }
    column.isChoice = true;
    Set<Integer> taken = new HashSet<>();
    List<Writer> writers = new ArrayList<>();
    for (TypeView member : union.members()) {
      int position = place(member, column, taken);
      taken.add(position);
      writers.add(member(member, column, position));
    }
    return (value, out) -> {
      for (int i = 0; i < writers.size(); i++) {
        if (parts.isOf(union.members().get(i), value)) {
          writers.get(i).write(value, out);
          return;
        }
      }
      throw new Fault("the schema allows no such value");
    };
  }

  /** The position of the column's member for this type, which is added if there is none. */
  private int place(TypeView type, Column column, Set<Integer> taken) {
    Shape fresh = shape(type);
    String label =
        fresh instanceof Leaf leaf && !(type instanceof NamedView)
            ? leaf.primitive.kind().name().toLowerCase(Locale.ROOT)
            : type instanceof NamedView named && !named.declaration().name().isEmpty()
                ? named.declaration().name()
                : fresh instanceof ListOf ? "list" : fresh instanceof MapOf ? "map" : "value";
    int found = -1;
    for (int i = 0; i < column.members.size(); i++) {
      Column.Member member = column.members.get(i);
      boolean isBetter = found < 0 || member.label().equals(label);
      if (isBetter && !taken.contains(i) && suits(member.shape(), fresh, column.isChoice)) {
        found = i;
      }
    }
    if (found < 0) {
      return column.add(label, fresh);
    }
    Shape shape = column.members.get(found).shape();
    if (shape instanceof Leaf leaf) {
      leaf.primitive = requireNonNull(leaf.primitive.join(((Leaf) fresh).primitive));
    } else if (shape instanceof Struct struct) {
      struct.names().addAll(((Struct) fresh).names());
    }
    return found;
  }

  private Shape shape(TypeView type) {
    if (parts.isFreeForm(type)) {
      return new Leaf(Primitive.JSON);
    } else if (type instanceof StructView struct) {
      Set<String> names = new HashSet<>(struct.declaration().aliases());
      names.add(struct.declaration().fullName());
      return new Struct(names, new ArrayList<>());
    } else if (type instanceof ListView) {
      return new ListOf(new Column("element"));
    } else if (type instanceof MapView) {
      return new MapOf(new Column("key"), new Column("value"));
    }
    return new Leaf(Primitive.of(type));
  }

  private static boolean suits(Shape held, Shape fresh, boolean byName) {
    if (held instanceof Leaf one && fresh instanceof Leaf other) {
      return one.primitive.join(other.primitive) != null;
    } else if (held instanceof Struct one && fresh instanceof Struct other) {
      return !byName || !Collections.disjoint(one.names(), other.names());
    }
    return held.getClass() == fresh.getClass();
  }

  private Writer member(TypeView type, Column column, int position) {
    Column.Member member = column.members.get(position);
    Writer writer = writer(type, member.shape());
    // Whether the column has other members is known only when every schema has been mapped.
    return (value, out) -> {
      if (column.members.size() == 1) {
        writer.write(value, out);
      } else {
        out.startGroup();
        out.field(member.label(), position, writer, value);
        out.endGroup();
      }
    };
  }

  private Writer writer(TypeView type, Shape shape) {
    if (shape instanceof Struct struct) {
      return struct((StructView) type, struct);
    } else if (shape instanceof ListOf list) {
      Writer element = map(((ListView) type).element(), list.element());
      Writer elements = (each, out) -> out.field("element", 0, element, present(each));
      return (value, out) -> out.repeated("list", parts.elements(value), elements);
    } else if (shape instanceof MapOf map) {
      Writer keys = map(((MapView) type).key(), map.key());
      Writer values = map(((MapView) type).value(), map.value());
      Writer entries =
          (entry, out) -> {
            out.field("key", 0, keys, ((Map.Entry<?, ?>) entry).getKey());
            out.field("value", 1, values, present(((Map.Entry<?, ?>) entry).getValue()));
          };
      return (value, out) -> out.repeated("key_value", parts.entries(value), entries);
    }
    return leaf(type, (Leaf) shape);
  }

  private @Nullable Object present(@Nullable Object value) {
    return value == null || parts.isNull(value) ? null : value;
  }

  private Writer leaf(TypeView type, Leaf leaf) {
    if (parts.isFreeForm(type)) {
      return (value, out) -> Primitive.JSON.write(JsonText.toString(parts.json(value)), out);
    }
    Epoch epoch =
        type instanceof ScalarView time
                && time.unit() != null
                && time.stored() instanceof ScalarView
            ? new Epoch(time.kind(), time.unit())
            : null;
    return (value, out) -> {
      Object scalar = parts.scalar(type, value);
      if (scalar instanceof String text) {
        out.requireUtf8(text);
      }
      Object meant = epoch == null ? scalar : epoch.toTime(Primitive.exactLong((Number) scalar));
      try {
        leaf.primitive.write(meant, out);
      } catch (Fault | ArithmeticException doesNotFit) {
        if (leaf.primitive.equals(Primitive.STRING)) {
          throw doesNotFit;
        }
        leaf.primitive = leaf.primitive.wider();
        throw new Widened(leaf.primitive.equals(Primitive.STRING));
      }
    };
  }

  private Writer struct(StructView type, Struct struct) {
    if (!entered.add(type)) {
      throw new Fault("%s holds itself, and columns have a fixed depth".formatted(type.spelling()));
    }
    List<FieldView> fields = type.fields();
    Set<String> declared = fields.stream().map(FieldView::name).collect(Collectors.toSet());
    int[] positions = new int[fields.size()];
    Writer[] writers = new Writer[fields.size()];
    Set<Integer> taken = new HashSet<>();
    for (int i = 0; i < fields.size(); i++) {
      FieldView field = fields.get(i);
      positions[i] = position(field, struct.fields(), declared, taken);
      taken.add(positions[i]);
      struct.fields().get(positions[i]).versions().add(field);
      try {
        writers[i] = map(field.type(), struct.fields().get(positions[i]).column());
      } catch (Fault fault) {
        throw fault.in(field.name());
      }
    }
    Writer others = undeclared(type, struct, declared);
    entered.remove(type);
    return (record, out) -> {
      JsonNode undeclared = parts.undeclared(record, declared);
      if (struct.fields().isEmpty()) {
        out.add(true);
        return;
      }
      out.startGroup();
      for (int i = 0; i < writers.length; i++) {
        String name = fields.get(i).name();
        try {
          Object value = present(parts.field(record, i, name));
          out.field(
              struct.fields().get(positions[i]).column().name, positions[i], writers[i], value);
        } catch (Fault fault) {
          throw fault.in(name);
        }
      }
      if (undeclared != null) {
        others.write(undeclared, out);
      }
      out.endGroup();
    };
  }

  /**
   * The column of the field's name, else that of the field that it became, else a new one. Where
   * fields have numbers, a newer field may have taken the name of one that was renamed.
   */
  private static int position(
      FieldView field, List<Field> columns, Set<String> declared, Set<Integer> taken) {
    int named = -1;
    int renamed = -1;
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).column().name;
      boolean isSame = columns.get(i).versions().stream().anyMatch(newer -> isSame(newer, field));
      if (name.equals(field.name())) {
        if (field.number() == null || isSame) {
          return i;
        }
        named = i;
      } else if (isSame && !declared.contains(name) && !taken.contains(i)) {
        renamed = i;
      }
    }
    if (renamed >= 0 || named >= 0) {
      return renamed >= 0 ? renamed : named;
    }
    columns.add(new Field(new Column(field.name()), new ArrayList<>()));
    return columns.size() - 1;
  }

  /** A number that comes with another name and another type was used again for a new field. */
  private static boolean isSame(FieldView newer, FieldView older) {
    if (older.number() == null) {
      return newer.name().equals(older.name()) || newer.aliases().contains(older.name());
    }
    return older.number().equals(newer.number())
        && older.type().spelling().equals(newer.type().spelling());
  }

  private Writer undeclared(StructView type, Struct struct, Set<String> declared) {
    if (type.others() == null) {
      return (others, out) -> {
        throw new Fault("the schema allows no such property")
            .in(((JsonNode) others).fieldNames().next());
      };
    } else if (declared.contains(UNDECLARED)) {
      throw new Fault("the name is that of the column for undeclared properties").in(UNDECLARED);
    }
    List<Field> columns = struct.fields();
    int position = columns.stream().map(each -> each.column().name).toList().indexOf(UNDECLARED);
    if (position < 0) {
      columns.add(new Field(new Column(UNDECLARED), new ArrayList<>()));
    }
    int at = position < 0 ? columns.size() - 1 : position;
    Writer json = map(new AnyView("any"), columns.get(at).column());
    return (others, out) -> out.field(UNDECLARED, at, json, others);
  }
}
