package dev.carryover.testkit;

import static java.util.stream.Collectors.toSet;

import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.ListView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.NullableView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import dev.carryover.spi.TestSupport.Additions;
import dev.carryover.support.FieldName;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sample as a later version of its schema would write it, in which every record type has an
 * optional field more, and every enum more symbols. All its messages share that schema, so no
 * subject refuses one. Each addition has a text of its own, which is found again in any output.
 */
final class Future {
  /**
   * One more enum symbol, at one place, in a record that has nothing else new.
   *
   * @param field the path of the new field of the record that holds the enum
   * @param fallback the default that the schema gives the enum
   */
  record Symbol(String path, String field, String name, @Nullable String fallback) {}

  /** An enum's value, which is weaker evidence than a text: code may well make it up. */
  private record EnumValue(String symbol) {}

  /** Far above the numbers in use, also those of other types that the field may be passed to. */
  private static final int FIELD_NUMBER = 9871;

  /** The paths of the new fields, such as {@code items[0].futureField}. */
  final Set<String> fields = new LinkedHashSet<>();

  /** The paths, without indexes, of the sample's texts, numbers and other plain values. */
  final Set<String> knownFields = new LinkedHashSet<>();

  final List<Symbol> symbols = new ArrayList<>();

  /** Paths, without indexes, that could hold a record or an enum and hold none in the sample. */
  final Set<String> gaps = new LinkedHashSet<>();

  private final Set<String> knownSymbols = new HashSet<>();
  private final Additions additions;
  private final int schemaId;
  private final GenericValue sample;

  Future(GenericValue present, Messages messages) {
    additions = additionsTo(present);
    schemaId = messages.registerGrown(present.schema(), additions);
    sample = messages.read(messages.write(present.value(), schemaId));
    Set<String> reached = new HashSet<>();
    Map<String, String> fieldOfRecord = new HashMap<>();
    for (Position position : sample.positions()) {
      String path = Position.withoutIndexes(position.path());
      if (position.plain() != null && !fields.contains(position.path())) {
        knownFields.add(path);
      }
      if (position.isRecord() && hasGrown(position.type())) {
        String field = position.pathOf(additions.field());
        fields.add(field);
        fieldOfRecord.put(position.path(), field);
        reached.add(path);
      } else if (position.type() instanceof EnumView type && hasGrown(type)) {
        String field = fieldOfRecord.getOrDefault(position.holder(), "");
        String name = Additions.SYMBOL + symbols.size();
        symbols.add(new Symbol(position.path(), field, name, type.defaultSymbol()));
        knownSymbols.addAll(oldSymbolsOf(type));
        reached.add(path);
      } else if (couldGrow(position.declared(), new HashSet<>(position.enclosing()))) {
        gaps.add(path);
      }
    }
    gaps.removeAll(reached);
  }

  private static Additions additionsTo(GenericValue present) {
    List<FieldView> taken =
        present.view().all().stream()
            .flatMap(
                type ->
                    type instanceof StructView struct ? struct.fields().stream() : Stream.empty())
            .toList();
    Set<String> names = taken.stream().map(field -> FieldName.plain(field.name())).collect(toSet());
    String name = "futureField";
    for (int suffix = 2; names.contains(FieldName.plain(name)); suffix++) {
      name = "futureField" + suffix;
    }
    Set<Integer> numbers =
        taken.stream().flatMap(field -> Stream.ofNullable(field.number())).collect(toSet());
    int number = FIELD_NUMBER;
    while (numbers.contains(number)) {
      number++;
    }
    long enums =
        present.positions().stream().filter(each -> each.type() instanceof EnumView).count();
    return new Additions(name, number, (int) Math.max(1, enums));
  }

  /** A format leaves some types as they are, such as its built-in ones. */
  private boolean hasGrown(TypeView type) {
    return type instanceof StructView struct
        ? struct.fields().stream().anyMatch(field -> field.name().equals(additions.field()))
        : type instanceof EnumView symbols
            && oldSymbolsOf(symbols).size() < symbols.symbols().size();
  }

  private static List<String> oldSymbolsOf(EnumView type) {
    return type.symbols().stream()
        .map(EnumView.Symbol::name)
        .filter(name -> !name.contains(Additions.SYMBOL))
        .toList();
  }

  /** Whether the type allows a record or an enum. A recursive type has to end somewhere. */
  private boolean couldGrow(TypeView type, Set<TypeView> seen) {
    if (type instanceof NullableView nullable) {
      return couldGrow(nullable.type(), seen);
    } else if (type instanceof ListView list) {
      return couldGrow(list.element(), seen);
    } else if (type instanceof MapView map) {
      return couldGrow(map.value(), seen);
    } else if (type instanceof UnionView union) {
      return union.members().stream().anyMatch(member -> couldGrow(member, seen));
    } else if (type instanceof StructView struct) {
      return seen.add(struct)
          && (hasGrown(struct)
              || struct.fields().stream().anyMatch(field -> couldGrow(field.type(), seen)));
    }
    return hasGrown(type);
  }

  /**
   * The sample with a value in each new field.
   *
   * @param markers gives a new field's value from its path
   * @param altered those of the {@link #knownFields} that get other values
   * @param seed chooses those values
   */
  byte[] withFields(
      UnaryOperator<String> markers, Set<String> altered, int seed, Messages messages) {
    var random = new SplittableRandom(seed);
    GenericValue.Change change =
        position -> {
          Object plain = position.plain();
          if (fields.contains(position.path())) {
            return markers.apply(position.path());
          } else if (plain == null || !altered.contains(Position.withoutIndexes(position.path()))) {
            return null;
          } else if (position.type() instanceof EnumView type) {
            List<String> known = oldSymbolsOf(type);
            return known.get((known.indexOf(plain.toString()) + 1) % known.size());
          }
          return PlainValues.altered(plain, random);
        };
    return messages.write(sample.with(change), schemaId);
  }

  byte[] with(Symbol symbol, Messages messages) {
    return messages.write(
        sample.with(position -> position.path().equals(symbol.path()) ? symbol.name() : null),
        schemaId);
  }

  boolean isKnownSymbol(String text) {
    return knownSymbols.contains(text);
  }

  /** The records in a message that was sent or received. */
  List<FlatRecord> recordsIn(GenericValue message) {
    Map<String, FlatRecord> records = new LinkedHashMap<>();
    for (Position position : message.positions()) {
      FlatRecord holder = records.get(position.holder());
      Object plain = position.plain();
      if (position.isRecord()) {
        String type =
            position.type() instanceof StructView struct
                ? Names.simple(struct.declaration().name())
                : "";
        records.put(position.path(), new FlatRecord(position.path(), type, new LinkedHashMap<>()));
      } else if (holder != null && plain != null) {
        // An open JSON Schema describes an enum as any text.
        boolean isSymbol = position.type() instanceof EnumView || isKnownSymbol(plain.toString());
        holder
            .values()
            .put(
                position.path(),
                isSymbol ? new EnumValue(plain.toString()) : PlainValues.comparable(plain));
      }
    }
    return List.copyOf(records.values());
  }
}
