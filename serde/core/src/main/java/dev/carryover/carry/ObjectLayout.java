package dev.carryover.carry;

import static java.lang.invoke.MethodType.methodType;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import dev.carryover.Convert;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Naming;
import dev.carryover.bind.Places;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.FieldName;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** What all instances of one of the application's records or classes share. */
final class ObjectLayout {
  /**
   * A member that is written.
   *
   * @param conversion null unless it has a converter
   * @param mayHoldRecords false if its type allows only scalars, alone or in containers
   * @param mayHideSet whether its type allows a set without saying so
   */
  record Slot(
      TypeUse type,
      MethodHandle getter,
      @Nullable Conversion conversion,
      boolean mayHoldRecords,
      boolean mayHideSet) {}

  final Slot[] slots;
  final List<FieldName> names;
  final @Nullable MethodHandle place;
  final boolean takesAllFields;

  /** Those that are written, and then those that a copy only shares. */
  final List<Member> members = new ArrayList<>();

  private final Structure structure;
  private @Nullable ObjectCopies copies; // A race only makes it twice.

  private ObjectLayout(Structure structure) {
    Class<?> type = structure.type();
    List<Member> leftOut = new ArrayList<>();
    for (Member member : structure.members()) {
      if (!member.isPlace()) {
        (Naming.isLeftOut(type, member) ? leftOut : members).add(member);
      }
    }
    this.structure = structure;
    this.slots = members.stream().map(member -> slotOf(type, member)).toArray(Slot[]::new);
    this.names = members.stream().map(member -> Naming.everyName(type, member)).toList();
    this.place = Places.getterOf(structure);
    members.addAll(leftOut);
    this.takesAllFields =
        members.stream().anyMatch(member -> member.annotation(JsonAnyGetter.class) != null);
  }

  /** Empty for a class of any other kind. */
  static Optional<ObjectLayout> of(Class<?> type, boolean asBean) {
    if (!Structure.isApplicationClass(type)
        || (type.isAnnotationPresent(Convert.class) && !Places.isDeclaredIn(type))) {
      return Optional.empty();
    }
    Structure structure;
    try {
      structure = Structure.of(type, asBean);
    } catch (ConfigException writtenByAConverterOrNotAtAll) {
      return Optional.empty();
    }
    return Optional.of(new ObjectLayout(structure));
  }

  private static Slot slotOf(Class<?> owner, Member member) {
    Conversion conversion = Conversions.ofMember(owner, member).orElse(null);
    boolean mayHoldRecords =
        conversion != null || !member.type().all().allMatch(ObjectLayout::isScalarOrContainer);
    return new Slot(
        member.type(),
        member.getter().asType(methodType(Object.class, Object.class)),
        conversion,
        mayHoldRecords,
        mayHoldRecords || member.type().all().anyMatch(use -> use.base() == Collection.class));
  }

  private static boolean isScalarOrContainer(TypeUse use) {
    Class<?> type = use.raw();
    boolean isContainer =
        use.isArray()
            || type == Optional.class
            || Collection.class.isAssignableFrom(type)
            || Map.class.isAssignableFrom(type);
    return isContainer ? !use.arguments().isEmpty() : type.isEnum() || Scalar.of(type) != null;
  }

  /** They are made on first use, since most classes are never copied. */
  ObjectCopies copies() {
    ObjectCopies known = copies;
    if (known == null) {
      known = new ObjectCopies(structure, members);
      copies = known;
    }
    return known;
  }
}
