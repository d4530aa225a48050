package dev.carryover.avro.read;

import dev.carryover.avro.bind.AvroArray;
import dev.carryover.avro.bind.AvroMap;
import dev.carryover.avro.bind.AvroMember;
import dev.carryover.avro.bind.AvroRecord;
import dev.carryover.avro.bind.AvroScalar;
import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.bind.AvroUnion;
import dev.carryover.avro.bind.SchemaResolution;
import dev.carryover.avro.bind.WriterUnits;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.spi.Mode;
import dev.carryover.support.IdentityKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.avro.Schema;
import org.apache.avro.specific.AvroGenerated;
import org.jspecify.annotations.Nullable;

/** The layout of every record that a writer's schema and a reader's shape pair. */
public final class AvroLayouts {
  private final Map<IdentityKey, AvroLayout> byPair = new LinkedHashMap<>();
  private final Set<AvroLayout> nested = new HashSet<>();
  private final List<AvroLayout> dropping = new ArrayList<>();

  private final Map<IdentityKey, LazyPart.Site> sites = new ConcurrentHashMap<>();

  /** Whether the top-level record may have another name than its writer's. */
  final boolean mayRenameTop;

  AvroLayouts(Schema wire, AvroShape shape, boolean mayRenameTop) {
    this.mayRenameTop = mayRenameTop;
    resolve(wire, shape, mayRenameTop, true);
  }

  /** Decides which records get their span, and which need it when they are written. */
  void prepareToCarry(Mode mode, Predicate<Class<?>> fillsPlace) {
    Map<IdentityKey, AvroLayout> firstByType = new HashMap<>();
    for (AvroLayout layout : all()) {
      AvroLayout first = firstByType.putIfAbsent(new IdentityKey(shapeOf(layout).token()), layout);
      if (first != null) {
        // Two of the writer's types read as one, so only the span tells which to write.
        first.carries = true;
        layout.carries = true;
      }
    }
    for (AvroLayout layout : all()) {
      AvroRecord record = shapeOf(layout);
      for (int i = 0; i < layout.readers.length; i++) {
        AvroMember member = layout.readers[i];
        AvroShape written =
            member == null
                ? null
                : WriterUnits.asWritten(member.shape(), layout.wire.getFields().get(i).schema());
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

  private void resolve(Schema wire, AvroShape shape, boolean mayRename, boolean isTop) {
    for (Schema branch : SchemaTypes.branches(wire)) {
      AvroShape reader = SchemaResolution.reader(branch, shape, mayRename);
      if (reader instanceof AvroArray list) {
        resolveNested(branch.getElementType(), list.element());
      } else if (reader instanceof AvroMap map) {
        resolveNested(branch.getValueType(), map.value());
      } else if (reader instanceof AvroRecord record) {
        AvroLayout layout = byPair.get(new IdentityKey(branch, record));
        layout = layout != null ? layout : add(branch, record);
        if (!isTop) {
          nested.add(layout);
        }
      }
    }
  }

  private AvroLayout add(Schema wire, AvroRecord record) {
    AvroLayout layout = new AvroLayout(wire, record);
    byPair.put(new IdentityKey(wire, record), layout);
    for (int i = 0; i < layout.readers.length; i++) {
      AvroMember member = layout.readers[i];
      if (member != null) {
        resolveNested(wire.getFields().get(i).schema(), member.shape());
      }
    }
    return layout;
  }

  private void resolveNested(Schema wire, AvroShape shape) {
    if (shape.holdsRecords()) {
      resolve(wire, shape, SchemaResolution.mayRename(wire, shape), false);
    }
  }

  public static AvroRecord shapeOf(AvroLayout layout) {
    return Objects.requireNonNull(layout.shape);
  }

  public Collection<AvroLayout> all() {
    return byPair.values();
  }

  AvroLayout of(Schema wire, AvroRecord shape) {
    return Objects.requireNonNull(byPair.get(new IdentityKey(wire, shape)));
  }

  LazyPart.Site site(Schema wire, AvroShape shape) {
    return sites.computeIfAbsent(
        new IdentityKey(wire, shape), unused -> new LazyPart.Site(wire, shape, this));
  }

  /**
   * Whether values of the shape say just what their bytes do, for as long as nobody sees them: none
   * of the application's code has a part in making them, and none of their records drops a field.
   */
  boolean mirrorsBytes(AvroShape shape) {
    return (dropping.isEmpty() || !shape.holdsRecords()) && runsNoCode(shape, new HashSet<>());
  }

  private static boolean runsNoCode(AvroShape shape, Set<AvroRecord> seen) {
    if (shape instanceof AvroScalar scalar) {
      // A class that is made from a String prints itself with its own code.
      return scalar.adapter() == null
          || (scalar.adapter().isExact() && scalar.form() != AvroScalar.Form.STRING);
    } else if (shape instanceof AvroArray list) {
      return runsNoCode(list.element(), seen);
    } else if (shape instanceof AvroMap map) {
      return map.key().adapter() == null && runsNoCode(map.value(), seen);
    } else if (shape instanceof AvroUnion) {
      return shape.alternatives().stream().allMatch(each -> runsNoCode(each, seen));
    }
    return !(shape instanceof AvroRecord record)
        || !seen.add(record)
        || (isPlain(record)
            && record.members().stream().allMatch(member -> runsNoCode(member.shape(), seen)));
  }

  /** A {@code SpecificRecord} that was written by hand may check or mask what it is given. */
  private static boolean isPlain(AvroRecord record) {
    return record.javaType != null
        ? record.javaType.isPlain() && !record.isFallback
        : record.type == null || record.type.isAnnotationPresent(AvroGenerated.class);
  }

  /** Those whose unknown fields are lost, as the owner of their type chose. */
  List<AvroLayout> dropping() {
    return dropping;
  }

  /** What a record of this type most likely carries. */
  public @Nullable CarriedFields likelyCarried(AvroRecord shape) {
    return all().stream()
        .filter(layout -> layout.carries && layout.fillsPlace && shape.isSameType(layout.shape))
        .map(AvroLayout::carried)
        .findFirst()
        .orElse(null);
  }
}
