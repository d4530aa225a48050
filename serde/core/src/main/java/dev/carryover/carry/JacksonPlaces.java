package dev.carryover.carry;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import dev.carryover.UnknownFields;
import dev.carryover.spi.Origin;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Objects;

/**
 * Stores a place for Jackson. A path such as {@code items.serial} is noted in the order's place,
 * and must also be cut out of its items', so this looks at the records around the one in hand.
 */
public final class JacksonPlaces extends JsonSerializer<UnknownFields> {
  /** What a record's removals leave of each origin within it. */
  private record Left(Object record, IdentityHashMap<Origin, Origin> origins) {}

  @Override
  public void serialize(UnknownFields place, JsonGenerator out, SerializerProvider call)
      throws IOException {
    Object outermost = null;
    for (JsonStreamContext at = out.getOutputContext(); at != null; at = at.getParent()) {
      outermost =
          PendingRemovals.isPendingIn(at.getCurrentValue()) ? at.getCurrentValue() : outermost;
    }
    out.writeString((outermost == null ? place : leftOf(place, outermost, call)).store());
  }

  @Override
  public void serializeWithType(
      UnknownFields place, JsonGenerator out, SerializerProvider call, TypeSerializer types)
      throws IOException {
    serialize(place, out, call);
  }

  @SuppressWarnings("ReferenceEquality") // An equal record has other origins.
  private static UnknownFields leftOf(UnknownFields place, Object record, SerializerProvider call) {
    Left left = (Left) call.getAttribute(Left.class);
    if (left == null || left.record != record) {
      left = new Left(record, Removal.originsLeftIn(record));
      call.setAttribute(Left.class, left);
    }
    Origin origin = PendingRemovals.originOf(place);
    return origin == null
        ? UnknownFields.none()
        : Objects.requireNonNullElse(left.origins.get(origin), place);
  }
}
