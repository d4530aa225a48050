package dev.carryover.carry;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Conversion;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.spi.RecordView;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import dev.carryover.support.Handles;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A record or class of the application's, with its members' own values. A member that has a
 * converter shows what it is converted to, since paths name that and only the converter can copy
 * it.
 */
final class ObjectView implements RecordView {
  // Never changed. Final fields would cost each view a memory fence.
  private Object record;
  ObjectLayout layout;

  ObjectView(Object record, ObjectLayout layout) {
    this.record = record;
    this.layout = layout;
  }

  @Override
  public List<FieldName> fields() {
    return layout.names;
  }

  @Override
  public int size() {
    return layout.slots.length;
  }

  @Override
  public boolean takesAllFields() {
    return layout.takesAllFields;
  }

  @Override
  public boolean mayHoldRecords(int field) {
    return layout.slots[field].mayHoldRecords();
  }

  @Override
  public @Nullable Object get(int field) {
    return toWire(field, ownValue(field));
  }

  @Override
  public List<@Nullable Object> values() {
    @Nullable Object[] own = layout.copies().valuesOf(record);
    @Nullable Object[] values = new Object[size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = toWire(i, own[i]);
    }
    return Arrays.asList(values);
  }

  private @Nullable Object toWire(int field, @Nullable Object own) {
    Conversion conversion = layout.slots[field].conversion();
    return conversion == null ? own : conversion.write(own);
  }

  /** Null unless the member has a converter. */
  @Nullable TypeUse convertedType(int field) {
    return layout.slots[field].conversion() == null ? null : layout.slots[field].type();
  }

  @Nullable Object ownValue(int field) {
    return Handles.read(layout.slots[field].getter(), record);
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
    @Nullable Object[] arguments =
        count == size() ? new Object[count + 1] : layout.copies().valuesOf(record);
    for (int i = 0; i < size(); i++) {
      Conversion conversion = layout.slots[i].conversion();
      arguments[i] = conversion == null ? values.get(i) : conversion.read(values.get(i));
    }
    arguments[count] = place;
    Object copy = layout.copies().construct(arguments);
    @Nullable Object[] kept = layout.copies().valuesOf(copy);
    for (int i = 0; i < size(); i++) {
      if (arguments[i] != kept[i]) {
        refuseIfChanged(i, toWire(i, arguments[i]), toWire(i, kept[i]));
      }
    }
    return copy;
  }

  /** This is what each element of a long list gets, so it does without arrays if it can. */
  @Override
  public Object with(UnknownFields place) {
    Object twin = layout.copies().twinOf(record, place);
    return twin != null ? twin : with(values(), place);
  }

  /** A constructor that hashes an id, say, would hash it a second time. */
  private void refuseIfChanged(int field, @Nullable Object given, @Nullable Object kept) {
    if (given != null && Records.isImmutableScalar(given) && !given.equals(kept)) {
      throw new Fault(
              "the record cannot be copied, since its own code changes this member each time")
          .in(layout.names.get(field).name());
    }
  }
}
