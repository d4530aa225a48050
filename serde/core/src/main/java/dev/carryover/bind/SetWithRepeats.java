package dev.carryover.bind;

import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Structure;
import dev.carryover.support.Fault;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A set that was read from a list with equal elements, which it gives back when it is written. */
public final class SetWithRepeats extends LinkedHashSet<@Nullable Object> {
  private static final long serialVersionUID = 1;

  private final transient List<@Nullable Object> read;

  private SetWithRepeats(List<@Nullable Object> read) {
    super(read);
    this.read = read;
    if (stream().anyMatch(SetWithRepeats::canChange)) {
      // The application would mask the one that it sees, and the other would go out as it came.
      throw new Fault("two elements are equal, so a Set would hide one. Declare a List");
    }
  }

  /** An ordinary set, unless some of the elements are equal. */
  public static Set<@Nullable Object> setOf(List<@Nullable Object> elements) {
    Set<@Nullable Object> set = new LinkedHashSet<>(elements);
    return set.size() == elements.size() ? set : new SetWithRepeats(elements);
  }

  /** The elements that are written for any collection. */
  public static Collection<?> elementsOf(Collection<?> collection) {
    return collection instanceof SetWithRepeats set ? set.asList() : collection;
  }

  private static boolean canChange(@Nullable Object element) {
    return element != null
        && Structure.isApplicationClass(element.getClass())
        && Lineage.fields(element.getClass()).stream()
            .anyMatch(field -> !Modifier.isFinal(field.getModifiers()));
  }

  /** What was read and is still there, and then what was added. */
  private List<@Nullable Object> asList() {
    // By identity, since an element that was replaced may equal the old one and yet differ.
    Set<@Nullable Object> asRead = Collections.newSetFromMap(new IdentityHashMap<>());
    asRead.addAll(read);
    Set<@Nullable Object> kept = new HashSet<>(this);
    kept.retainAll(asRead);
    List<@Nullable Object> list = new ArrayList<>(read);
    list.retainAll(kept);
    stream().filter(element -> !kept.contains(element)).forEach(list::add);
    return list;
  }

  /** Java serialization stores an ordinary set. */
  private Object writeReplace() {
    return new LinkedHashSet<>(this);
  }
}
