package dev.carryover.json;

import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.schema.FieldName;
import dev.carryover.spi.RecordView;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A bean as core sees it, to copy it or to remove fields from it. */
record BeanView(Members members, Object bean) implements RecordView {
  @Override
  public List<FieldName> fields() {
    return members.slots().stream()
        .map(slot -> new FieldName(slot.member(), slot.names()))
        .toList();
  }

  @Override
  public @Nullable Object get(int field) {
    return members.slots().get(field).getter().apply(bean);
  }

  @Override
  public @Nullable UnknownFields place() {
    Places.Place place = Places.of(bean.getClass());
    return place == null ? null : place.get(bean);
  }

  @Override
  public Object with(List<@Nullable Object> values, UnknownFields place) {
    @Nullable Object[] arguments = Arrays.copyOf(values.toArray(), values.size() + 1);
    arguments[values.size()] = place;
    return members.copier().apply(bean, arguments);
  }
}
