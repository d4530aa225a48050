package dev.carryover.carry;

import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a key that holds a set where its type only says {@code Collection} or {@code Object}.
 * Equal sets may list their elements in different orders, and equal keys need equal bytes.
 */
public final class KeySets {
  private static final TypeUse ANY = TypeUse.of(Object.class);

  /** Whether the format puts the elements of a declared set in order. */
  private final boolean formatHasSets;

  public KeySets(boolean formatHasSets) {
    this.formatHasSets = formatHasSets;
  }

  public void refuseIn(@Nullable Object key) {
    try {
      visit(key, ANY);
    } catch (StackOverflowError e) {
      throw Cursor.outOfStack();
    }
  }

  private void visit(@Nullable Object value, TypeUse declared) {
    if (value == null || Records.isImmutableScalar(value)) {
      return;
    }
    Kind kind = Kind.of(value);
    switch (kind.sort) {
      case COLLECTION -> {
        // A type variable may stand for a declared set.
        if (value instanceof Set
            && (declared.base() == Collection.class
                || (declared.raw() == Object.class && !formatHasSets))) {
          throw new Fault(
              "the key holds a Set, whose order would move equal keys apart. Use a sorted List");
        }
        visitEach((Collection<?>) value, declared, 0);
      }
      case MAP -> {
        visitEach(((Map<?, ?>) value).keySet(), declared, 0);
        visitEach(((Map<?, ?>) value).values(), declared, 1);
      }
      case OPTIONAL -> visitEach(((Optional<?>) value).stream().toList(), declared, 0);
      case ARRAY -> visitEach(Arrays.asList((Object[]) value), declared, 0);
      case OTHER -> {
        if (kind.owner == null && kind.view(value, false) instanceof ObjectView view) {
          visitMembers(view);
        }
      }
      case CONVERTED -> {} // Its converter decides the order.
    }
  }

  private void visitEach(Collection<?> parts, TypeUse container, int argument) {
    TypeUse declared =
        argument < container.arguments().size() ? container.arguments().get(argument) : ANY;
    parts.forEach(part -> visit(part, declared));
  }

  private void visitMembers(ObjectView view) {
    for (int i = 0; i < view.size(); i++) {
      ObjectLayout.Slot slot = view.layout.slots[i];
      try {
        if (slot.mayHideSet()) {
          visit(view.ownValue(i), slot.type());
        }
      } catch (Fault fault) {
        throw fault.in(view.fields().get(i).name());
      }
    }
  }
}
