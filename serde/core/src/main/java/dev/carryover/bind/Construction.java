package dev.carryover.bind;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the one handle that makes a whole instance: it calls the creator, and then the setters of
 * the members that the creator does not take. The handle's last argument is the place.
 */
public final class Construction {
  /**
   * A member that the handle takes a value for.
   *
   * @param type as which it is passed: a primitive or {@code Object}
   * @param conversion turns that into the member's own value
   */
  record Argument(Member member, Class<?> type, @Nullable MethodHandle conversion) {}

  private static final MethodHandle SUPPLY = Handles.ownMethod(MethodHandles.lookup(), "supply");

  private final Structure structure;
  private final List<Argument> arguments;

  /** By member, the index of its argument. */
  private final IdentityHashMap<Member, Integer> positions = new IdentityHashMap<>();

  Construction(Structure structure, List<Argument> arguments) {
    this.structure = structure;
    this.arguments = arguments;
    arguments.forEach(argument -> positions.put(argument.member, positions.size()));
    Member place = structure.place();
    if (place != null) {
      positions.put(place, arguments.size());
    }
  }

  /** A {@link #spread} handle that takes the members' own values, with no conversion. */
  public static MethodHandle of(Structure structure, List<Member> members) {
    return new Construction(
            structure,
            members.stream().map(each -> new Argument(each, Object.class, null)).toList())
        .spread();
  }

  /** The same as a handle with a parameter for each member, primitive where the member is. */
  public static MethodHandle flatOf(Structure structure, List<Member> members) {
    return new Construction(
            structure,
            members.stream()
                .map(each -> new Argument(each, each.getter().type().erase().returnType(), null))
                .toList())
        .flat();
  }

  MethodHandle flat() {
    List<Class<?>> types = new ArrayList<>();
    arguments.forEach(argument -> types.add(argument.type));
    types.add(Object.class);
    return build(types, false);
  }

  MethodHandle spread() {
    return build(List.of(Object[].class), true);
  }

  private MethodHandle build(List<Class<?>> incoming, boolean isSpread) {
    MethodHandle create = feed(structure.creator(), 0, structure.parameters(), incoming, isSpread);
    List<MethodHandle> setters = new ArrayList<>();
    for (Member member : structure.members()) {
      MethodHandle setter = member.setter();
      if (setter != null
          && positions.containsKey(member)
          && !structure.parameters().contains(member)) {
        MethodHandle step = setter.asType(setter.type().changeReturnType(void.class));
        setters.add(feed(step, 1, List.of(member), incoming, isSpread));
      }
    }
    return Handles.createThen(create, setters.toArray(MethodHandle[]::new));
  }

  /** Has the target take {@code incoming} in place of the members, after its first {@code kept}. */
  private MethodHandle feed(
      MethodHandle target,
      int kept,
      List<Member> members,
      List<Class<?>> incoming,
      boolean isSpread) {
    MethodHandle fed = target.asType(target.type().erase());
    List<Integer> order = new ArrayList<>(IntStream.range(0, kept).boxed().toList());
    for (Member member : members) {
      int at = order.size();
      Class<?> wanted = fed.type().parameterType(at);
      Integer position = positions.get(member);
      if (position == null) {
        fed = MethodHandles.collectArguments(fed, at, leftOut(member, wanted));
        continue;
      }
      MethodHandle source =
          isSpread
              ? MethodHandles.insertArguments(
                  MethodHandles.arrayElementGetter(Object[].class), 1, position)
              : MethodHandles.identity(incoming.get(position));
      MethodHandle conversion = member.isPlace() ? null : arguments.get(position).conversion;
      source = conversion == null ? source : MethodHandles.filterReturnValue(source, conversion);
      if (isSpread || conversion != null || incoming.get(position) != wanted) {
        fed =
            MethodHandles.filterArguments(
                fed, at, source.asType(source.type().changeReturnType(wanted)));
      }
      order.add(kept + (isSpread ? 0 : position));
    }
    MethodType type =
        methodType(fed.type().returnType(), Collections.nCopies(kept, Object.class))
            .appendParameterTypes(incoming);
    return MethodHandles.permuteArguments(fed, type, order.stream().mapToInt(i -> i).toArray());
  }

  /** What the creator is given for a member that is not in the schema. */
  private static MethodHandle leftOut(Member member, Class<?> type) {
    Member.Initial initial = member.initial();
    if (initial != null) {
      return SUPPLY.bindTo(initial).asType(methodType(type));
    }
    return member.type().base() == Optional.class
        ? MethodHandles.constant(type, Optional.empty())
        : MethodHandles.zero(type);
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static @Nullable Object supply(Member.Initial initial) {
    return initial.value().get();
  }
}
