package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.spi.Mode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The layout of every record that a writer's schema and a reader's shape pair. */
final class Layouts {
  private final Map<Key, Layout> byPair = new LinkedHashMap<>();
  private final Set<Layout> nested = new HashSet<>();
  private final List<Layout> dropping = new ArrayList<>();

  Layouts(Schema wire, Shape shape) {
    resolve(wire, shape, false, true);
  }

  /** Decides which records get their span, and which need it when they are written. */
  void prepareToCarry(Mode mode, Predicate<Class<?>> fillsPlace) {
    Map<Key, Layout> firstByType = new HashMap<>();
    for (Layout layout : all()) {
      Layout first = firstByType.putIfAbsent(new Key(shapeOf(layout).token()), layout);
      if (first != null) {
        // Two of the writer's types read as one, so only the span tells which to write.
        first.carries = true;
        layout.carries = true;
      }
    }
    for (Layout layout : all()) {
      RecordShape record = shapeOf(layout);
      for (int i = 0; i < layout.readers.length; i++) {
        Member member = layout.readers[i];
        Shape written =
            member == null
                ? null
                : Units.asWritten(member.shape(), layout.wire.getFields().get(i).schema());
        if (member != null && written != member.shape()) {
          layout.withUnits.put(member.name(), written);
          layout.carries = true;
        }
      }
      layout.fillsPlace = record.type == null || fillsPlace.test(record.type);
      layout.dropping = dropping;
      if (!layout.fillsPlace && (mode != Mode.WRAP || nested.contains(layout))) {
        dropping.add(layout);
      }
    }
  }

  private void resolve(Schema wire, Shape shape, boolean mayRename, boolean isTop) {
    for (Schema branch : Pairing.branches(wire)) {
      Shape reader = Pairing.reader(branch, shape, mayRename);
      if (reader instanceof Shape.Sequence list) {
        resolveNested(branch.getElementType(), list.element());
      } else if (reader instanceof Shape.Dictionary map) {
        resolveNested(branch.getValueType(), map.value());
      } else if (reader instanceof RecordShape record) {
        Layout layout = byPair.get(new Key(branch, record));
        layout = layout != null ? layout : add(branch, record);
        if (!isTop) {
          nested.add(layout);
        }
      }
    }
  }

  private Layout add(Schema wire, RecordShape record) {
    Layout layout = new Layout(wire, record);
    byPair.put(new Key(wire, record), layout);
    for (int i = 0; i < layout.readers.length; i++) {
      Member member = layout.readers[i];
      if (member != null) {
        resolveNested(wire.getFields().get(i).schema(), member.shape());
      }
    }
    return layout;
  }

  private void resolveNested(Schema wire, Shape shape) {
    if (shape.holdsRecords()) {
      resolve(wire, shape, Pairing.mayRename(wire, shape), false);
    }
  }

  static RecordShape shapeOf(Layout layout) {
    return Objects.requireNonNull(layout.shape);
  }

  Collection<Layout> all() {
    return byPair.values();
  }

  Layout of(Schema wire, RecordShape shape) {
    return Objects.requireNonNull(byPair.get(new Key(wire, shape)));
  }

  /** Those whose unknown fields are lost, as the owner of their type chose. */
  List<Layout> dropping() {
    return dropping;
  }

  /** The cargo that a record of this type most likely has. */
  @Nullable Cargo likelyCargo(RecordShape shape) {
    return all().stream()
        .filter(layout -> layout.carries && layout.fillsPlace && shape.isSameType(layout.shape))
        .map(Layout::cargo)
        .findFirst()
        .orElse(null);
  }
}
