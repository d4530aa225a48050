package dev.carryover.avro;

import dev.carryover.avro.RecordShape.Member;
import dev.carryover.spi.Mode;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** The layout of every record that a writer's schema and a reader's shape pair. */
final class Layouts {
  private final Map<Key, Layout> byPair = new LinkedHashMap<>();
  private final Set<String> carryingNames = new HashSet<>();

  Layouts(Schema wire, Shape shape, Mode mode) {
    resolve(wire, shape, false);
    if (!mode.keepsUnknown()) {
      return;
    }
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
      boolean holdsSpan = record.unknown != null || (mode == Mode.CARRY && record.type == null);

      layout.needsFinding = layout.carries && !holdsSpan;
      if (layout.carries) {
        carryingNames.add(record.schema().getFullName());
      }
    }
  }

  private void resolve(Schema wire, Shape shape, boolean mayRename) {
    for (Schema branch : Pairing.branches(wire)) {
      Shape reader = Pairing.reader(branch, shape, mayRename);
      if (reader instanceof Shape.Sequence list) {
        resolveNested(branch.getElementType(), list.element());
      } else if (reader instanceof Shape.Dictionary map) {
        resolveNested(branch.getValueType(), map.value());
      } else if (reader instanceof RecordShape record
          && !byPair.containsKey(new Key(branch, record))) {
        Layout layout = new Layout(branch, record);
        byPair.put(new Key(branch, record), layout);
        for (int i = 0; i < layout.readers.length; i++) {
          Member member = layout.readers[i];
          if (member != null) {
            resolveNested(branch.getFields().get(i).schema(), member.shape());
          }
        }
      }
    }
  }

  private void resolveNested(Schema wire, Shape shape) {
    if (shape.holdsRecords()) {
      resolve(wire, shape, Pairing.mayRename(wire, shape));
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

  /** Whether records of this name may have something to carry. */
  boolean carry(RecordShape shape) {
    return carryingNames.contains(shape.schema().getFullName());
  }

  /** The cargo that a record of this type most likely has. */
  @Nullable Cargo likelyCargo(RecordShape shape) {
    return !carry(shape)
        ? null
        : all().stream()
            .filter(layout -> layout.carries && shape.isSameType(layout.shape))
            .map(Layout::cargo)
            .findFirst()
            .orElse(null);
  }
}
