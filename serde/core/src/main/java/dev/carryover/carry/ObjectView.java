package dev.carryover.carry;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import dev.carryover.Convert;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Construction;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.Conversions;
import dev.carryover.bind.Naming;
import dev.carryover.bind.Places;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A record or class of the application's, with its members' own values. A member that has a
 * converter shows what it is converted to, since paths name that and only the converter can copy
 * it.
 */
final class ObjectView implements RecordView {
  /**
   * What all instances of a class share.
   *
   * @param members those that are written, and then those that a copy only shares
   * @param converters for each member that is written, its conversion if it has a converter
   */
  private record Layout(
      List<Member> members,
      List<FieldName> written,
      List<Optional<Conversion>> converters,
      @Nullable MethodHandle place,
      MethodHandle constructor) {}

  private static final PerClass<Optional<Layout>> BY_FIELDS =
      new PerClass<>(type -> layout(type, false).or(() -> layout(type, true)));
  private static final PerClass<Optional<Layout>> AS_BEAN =
      new PerClass<>(type -> layout(type, true).or(() -> layout(type, false)));

  private final Object record;
  private final Layout layout;

  private ObjectView(Object record, Layout layout) {
    this.record = record;
    this.layout = layout;
  }

  /** Null for a value of any other kind. */
  static @Nullable ObjectView of(Object value, boolean asBean) {
    Layout layout = (asBean ? AS_BEAN : BY_FIELDS).get(value.getClass()).orElse(null);
    return layout == null ? null : new ObjectView(value, layout);
  }

  static @Nullable MethodHandle placeGetter(Class<?> type) {
    return Places.isDeclaredIn(type) ? BY_FIELDS.get(type).map(Layout::place).orElse(null) : null;
  }

  private static Optional<Layout> layout(Class<?> type, boolean asBean) {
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
    List<Member> members =
        structure.members().stream()
            .filter(member -> !member.isPlace())
            .sorted(Comparator.comparing(member -> Naming.isLeftOut(type, member)))
            .toList();
    List<Member> written =
        members.stream().filter(member -> !Naming.isLeftOut(type, member)).toList();
    return Optional.of(
        new Layout(
            members,
            written.stream().map(member -> Naming.everyName(type, member)).toList(),
            written.stream().map(member -> Conversions.ofMember(type, member)).toList(),
            Places.getterOf(structure),
            Construction.of(structure, members)));
  }

  @Override
  public List<FieldName> fields() {
    return layout.written;
  }

  @Override
  public boolean takesAllFields() {
    return layout.members.stream()
        .anyMatch(member -> member.annotation(JsonAnyGetter.class) != null);
  }

  @Override
  public @Nullable Object get(int field) {
    Conversion conversion = layout.converters.get(field).orElse(null);
    return conversion == null ? ownValue(field) : conversion.write(ownValue(field));
  }

  /** Null unless the member has a converter. */
  @Nullable TypeUse convertedType(int field) {
    return layout.converters.get(field).isPresent() ? layout.members.get(field).type() : null;
  }

  private @Nullable Object ownValue(int field) {
    return Handles.read(layout.members.get(field).getter(), record);
  }

  @Override
  public @Nullable UnknownFields place() {
    return layout.place == null
        ? null
        : Objects.requireNonNullElse(
            (UnknownFields) Handles.read(layout.place, record), UnknownFields.none());
  }

  @Override
  public Object with(List<@Nullable Object> values, UnknownFields place) {
    int count = layout.members.size();
    @Nullable Object[] arguments = Arrays.copyOf(values.toArray(), count + 1);
    for (int i = 0; i < values.size(); i++) {
      Conversion conversion = layout.converters.get(i).orElse(null);
      arguments[i] = conversion == null ? arguments[i] : conversion.read(arguments[i]);
    }
    for (int i = values.size(); i < count; i++) {
      arguments[i] = ownValue(i);
    }
    arguments[count] = place;
    ObjectView copy = new ObjectView(Handles.construct(layout.constructor, arguments), layout);
    for (int i = 0; i < values.size(); i++) {
      Object given = values.get(i);
      // A constructor that hashes an id, say, would hash it a second time.
      if (given != null && Records.isImmutableScalar(given) && !given.equals(copy.get(i))) {
        throw new Fault(
                "the record cannot be copied, since its own code changes this member each time")
            .in(layout.written.get(i).name());
      }
    }
    return copy.record;
  }
}
