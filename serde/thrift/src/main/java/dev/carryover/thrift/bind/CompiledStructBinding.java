package dev.carryover.thrift.bind;

import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A class with a getter for each member, which generated code calls. */
abstract class CompiledStructBinding extends ClassStructBinding {
  /**
   * How to get a member from an {@code Object}.
   *
   * @param isSet null if the getter alone tells
   */
  record Accessor(MethodHandle getter, @Nullable MethodHandle isSet) {}

  /** By member. */
  final List<Accessor> accessors = new ArrayList<>();

  // Made on first use. A race only makes two.
  private StructCompiler.@Nullable Getters getters;
  private StructCompiler.@Nullable Comparer comparer;

  CompiledStructBinding(Class<?> type, String keyword, String fullName) {
    super(type, keyword, fullName);
  }

  @Override
  protected final @Nullable Object get(Object value, int member) {
    Accessor accessor = accessors.get(member);
    MethodHandle isSet = accessor.isSet();
    return isSet == null || Objects.equals(Handles.read(isSet, value), true)
        ? Handles.read(accessor.getter(), value)
        : null;
  }

  @Override
  public final @Nullable Object[] values(Object value) {
    StructCompiler.Getters known = getters;
    if (known == null) {
      getters = known = StructCompiler.getters(this);
    }
    try {
      return known.get(value);
    } catch (Throwable e) {
      throw Fault.of(Handles.unchecked(e));
    }
  }

  @Override
  final long changes(Object value, @Nullable Object[] snapshots) {
    StructCompiler.Comparer known = comparer;
    if (known == null) {
      comparer = known = StructCompiler.comparer(this);
    }
    try {
      return known.changes(value, snapshots);
    } catch (Throwable e) {
      throw Fault.of(Handles.unchecked(e));
    }
  }
}
