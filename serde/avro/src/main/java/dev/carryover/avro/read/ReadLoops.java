package dev.carryover.avro.read;

import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;

import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroInput;
import dev.carryover.avro.wire.NumberKind;
import dev.carryover.codegen.Expr;
import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.codegen.FieldSteps;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

/** The code that moves through unions, lists and maps, whether to read or to skip them. */
public final class ReadLoops {
  /** Nested lists could each claim all the bytes that are left, so a count buys only this much. */
  private static final int MAX_CAPACITY = 256;

  private static final int MAX_INLINE_BRANCHES = 3;
  public static final int BRANCHES_PER_METHOD = 64;

  private final Var in;
  private final Map<Schema, Routine> skippers = new IdentityHashMap<>();
  private final Map<Schema, Boolean> empties = new IdentityHashMap<>();

  ReadLoops(Var in) {
    this.in = in;
  }

  /** The case for the branch on the wire, or the only case if the schema is no union. */
  Expr union(Schema wire, List<Expr> cases, Class<?> type) {
    if (!wire.isUnion()) {
      return cases.get(0).as(type);
    }
    // No index is valid in an empty union, so its one case is never reached.
    List<Expr> reachable =
        cases.isEmpty() ? List.of(Expr.raise(Expr.NULL.as(RuntimeException.class))) : cases;
    Expr index = in.call("readIndex", constant(cases.size()));
    if (cases.size() <= BRANCHES_PER_METHOD) {
      Expr select = Expr.select(index, reachable, type);
      return cases.size() > MAX_INLINE_BRANCHES ? Expr.outlined(List.of(in), select) : select;
    }
    Var branch = new Var(int.class);
    Expr size = constant(BRANCHES_PER_METHOD);
    Expr within = Expr.call(Integer.class, "remainderUnsigned", branch, size);
    List<Expr> groups = new ArrayList<>();
    for (int from = 0; from < cases.size(); from += BRANCHES_PER_METHOD) {
      List<Expr> group = cases.subList(from, Math.min(cases.size(), from + BRANCHES_PER_METHOD));
      groups.add(Expr.outlined(List.of(in, branch), Expr.select(within, group, type)));
    }
    Expr group = Expr.call(Integer.class, "divideUnsigned", branch, size);
    return Expr.outlined(
        List.of(in), sequence(branch.set(index), Expr.select(group, groups, type)));
  }

  /** Reads a list; one with a schema is Avro's generic array. */
  Expr readList(Schema wireElement, Expr element, @Nullable Expr schema) {
    Var left = new Var(int.class);
    Var list = new Var(List.class);
    Expr size = constant(isEmpty(wireElement) ? 0 : 1);
    Expr create =
        schema == null
            ? Expr.call(ReadLoops.class, "newList", left)
            : Expr.call(ReadLoops.class, "newArray", left, schema);
    return Expr.outlined(
        List.of(in),
        sequence(
            left.set(in.call("firstBlock", size)),
            list.set(create),
            blocks(left, size, list.call("add", element)),
            list));
  }

  /** Reads a map; one with Avro's own keys is a {@link TextMap}. */
  Expr readMap(Expr key, Expr value, boolean hasAvroKeys) {
    Var left = new Var(int.class);
    Var entries = new Var(int.class);
    Var map = new Var(Map.class);
    Expr put =
        hasAvroKeys
            ? Expr.call(TextMap.class, "fill", map, key, value)
            : map.call("put", key, value);
    return Expr.outlined(
        List.of(in),
        sequence(
            left.set(in.call("firstBlock", constant(1))),
            map.set(Expr.call(ReadLoops.class, hasAvroKeys ? "newTextMap" : "newMap", left)),
            entries.set(constant(0)),
            blocks(left, constant(1), sequence(put, entries.add(1))),
            in.call("noteSize", map.call("size"), entries, map),
            map));
  }

  private Expr blocks(Var left, Expr itemSize, Expr item) {
    return FieldSteps.overElements(
        left,
        index ->
            sequence(
                item,
                left.add(-1),
                Expr.when(left, Expr.NOTHING, left.set(in.call("nextBlock", itemSize)))));
  }

  /** Skipping checks what reading does, so that nothing broken is ever carried on. */
  Expr skip(Schema wire) {
    return switch (wire.getType()) {
      case UNION -> skipUnion(wire);
      case ARRAY -> {
        NumberKind numbers = NumberKind.of(wire.getElementType().getType());
        yield numbers == null
            ? skipList(wire.getElementType(), skip(wire.getElementType()))
            : constant(numbers, NumberKind.class).call("skipList", in);
      }
      case MAP ->
          skipMap(in.call("skipBytes", constant(AvroInput.PRESENT)), skip(wire.getValueType()));
      case RECORD ->
          skippers
              .computeIfAbsent(
                  wire, unused -> new Routine(void.class, List.of(in), () -> skipRecord(wire)))
              .call(in);
      default -> ScalarReads.skip(in, wire);
    };
  }

  private Expr skipUnion(Schema wire) {
    List<Schema> branches = wire.getTypes();
    Integer nullIndex = wire.getIndexNamed("null");
    Expr optional =
        nullIndex == null
                || branches.size() != 2
                || branches.get(nullIndex).getType() != Schema.Type.NULL
            ? null
            : ScalarReads.skipIfPresent(
                in, branches.get(1 - nullIndex), in.call("readPresence", constant(nullIndex)));
    return optional != null
        ? optional
        : union(wire, branches.stream().map(this::skip).toList(), void.class);
  }

  Expr skipMap(Expr key, Expr value) {
    return skipItems(1, sequence(key, value));
  }

  Expr skipList(Schema element, Expr item) {
    return skipItems(isEmpty(element) ? 0 : 1, item);
  }

  private Expr skipItems(int itemSize, Expr item) {
    Var left = new Var(int.class);
    return Expr.outlined(
        List.of(in),
        sequence(
            left.set(in.call("firstBlock", constant(itemSize))),
            blocks(left, constant(itemSize), item)));
  }

  private Expr skipRecord(Schema wire) {
    return skipRecord(wire, 0, skipFields(wire.getFields()));
  }

  Expr skipRecord(Schema wire, int defaults, Expr fields) {
    return sequence(in.call("enter"), countEmpty(wire, defaults), fields, in.call("leave"));
  }

  Expr skipFields(List<Field> fields) {
    FieldSteps steps = new FieldSteps();
    fields.forEach(field -> steps.add(field.name(), skip(field.schema())));
    return steps.split(List.of(in));
  }

  /**
   * Counts what a record takes in memory without paying a byte for it: its null fields, and itself
   * with its defaults if it holds only those and other records. Most types need no counting.
   */
  Expr countEmpty(Schema wire, int defaults) {
    int count = emptyValues(wire, defaults);
    return count == 0 ? Expr.NOTHING : in.call("countEmpty", constant(count));
  }

  /** Whether any value within is counted as empty, and so must not be gone over twice. */
  boolean countsEmpty(Schema wire) {
    for (Schema type : SchemaTypes.within(wire)) {
      boolean counts =
          switch (type.getType()) {
            case ARRAY -> isEmpty(type.getElementType());
            case FIXED -> isEmpty(type);
            default -> emptyValues(type, 0) > 0;
          };
      if (counts) {
        return true;
      }
    }
    return false;
  }

  private int emptyValues(Schema wire, int defaults) {
    if (wire.getType() != Schema.Type.RECORD) {
      return 0;
    }
    List<Schema> types = wire.getFields().stream().map(Field::schema).toList();
    int count = (int) types.stream().filter(type -> type.getType() == Schema.Type.NULL).count();
    if (types.stream().allMatch(type -> type.getType() == Schema.Type.RECORD || isEmpty(type))) {
      count += AvroInput.EMPTY_OBJECT + defaults;
    }
    return count;
  }

  private boolean isEmpty(Schema schema) {
    return switch (schema.getType()) {
      case NULL -> true;
      case FIXED -> schema.getFixedSize() == 0;
      case RECORD -> {
        Boolean known = empties.putIfAbsent(schema, false);
        if (known == null) {
          known = schema.getFields().stream().allMatch(field -> isEmpty(field.schema()));
          empties.put(schema, known);
        }
        yield known;
      }
      default -> false;
    };
  }

  // The rest is called by generated code.

  static List<Object> newList(int count) {
    return new ArrayList<>(Math.min(count, MAX_CAPACITY));
  }

  static List<Object> newArray(int count, Schema schema) {
    return new ReadArray(Math.min(count, MAX_CAPACITY), schema);
  }

  static Map<Object, Object> newMap(int count) {
    return new LinkedHashMap<>(Math.min(count, MAX_CAPACITY) * 4 / 3 + 1);
  }

  static Map<Object, Object> newTextMap(int count) {
    return new TextMap(Math.min(count, MAX_CAPACITY));
  }

  /** Avro's array, less the empty array copy that it makes for each element added. */
  private static final class ReadArray extends GenericData.Array<Object> {
    private int capacity;

    ReadArray(int capacity, Schema schema) {
      super(capacity, schema);
      this.capacity = capacity;
    }

    @Override
    public boolean add(Object element) {
      if (size < capacity) {
        set(size++, element);
        return true;
      }
      return super.add(element);
    }
  }
}
