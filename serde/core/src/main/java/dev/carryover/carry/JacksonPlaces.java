package dev.carryover.carry;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedField;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.TypeSerializer;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerBuilder;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.std.StdSerializer;
import dev.carryover.UnknownFields;
import dev.carryover.bind.Places;
import dev.carryover.spi.Origin;
import java.io.IOException;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Stores a place for Jackson. A path such as {@code items.serial} is noted in the order's place,
 * and must also be cut out of its items', so this looks at the records around the one in hand.
 */
public final class JacksonPlaces extends JsonSerializer<UnknownFields> {
  /** What a record's removals leave of each origin within it. */
  private record Left(Object record, IdentityHashMap<Origin, Origin> origins) {}

  /** For a mapper that was not told to store places, which may be writing for outsiders. */
  public static final class Withholding extends StdSerializer<UnknownFields> {
    private static final long serialVersionUID = 1;

    public Withholding() {
      super(UnknownFields.class);
    }

    @Override
    public void serialize(UnknownFields place, JsonGenerator out, SerializerProvider call)
        throws IOException {
      out.writeString(StoredFields.withhold(place));
    }

    @Override
    public void serializeWithType(
        UnknownFields place, JsonGenerator out, SerializerProvider call, TypeSerializer types)
        throws IOException {
      serialize(place, out, call);
    }
  }

  private JacksonPlaces() {}

  public static void addTo(Module.SetupContext mapper) {
    mapper.insertAnnotationIntrospector(new Finder());
    mapper.addBeanSerializerModifier(new RefusesIgnored());
  }

  /** Makes a property of every place, and has this class write it. */
  private static final class Finder extends NopAnnotationIntrospector {
    private static final long serialVersionUID = 1;

    @Override
    public @Nullable Object findSerializer(Annotated at) {
      return at instanceof AnnotatedClass && UnknownFields.class.isAssignableFrom(at.getRawType())
          ? new JacksonPlaces()
          : null;
    }

    @Override
    public @Nullable PropertyName findNameForSerialization(Annotated at) {
      return at instanceof AnnotatedField field
              && field.getRawType() == UnknownFields.class
              && !field.getDeclaringClass().isRecord()
          ? PropertyName.USE_DEFAULT
          : null;
    }

    @Override
    public @Nullable PropertyName findNameForDeserialization(Annotated at) {
      return findNameForSerialization(at);
    }
  }

  /** An annotation that hides a place from a web page would also lose it in the store. */
  private static final class RefusesIgnored extends BeanSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public BeanSerializerBuilder updateBuilder(
        SerializationConfig config, BeanDescription bean, BeanSerializerBuilder builder) {
      if (Places.isDeclaredIn(bean.getBeanClass())
          && builder.getProperties().stream().noneMatch(RefusesIgnored::isPlace)) {
        throw new IllegalArgumentException(
            "Jackson is told to ignore the unknown fields of %s, so storing would lose them. Remove that annotation: a mapper without UnknownFieldsModule writes none of their values"
                .formatted(bean.getBeanClass().getName()));
      }
      return builder;
    }

    private static boolean isPlace(BeanPropertyWriter property) {
      return property.getType().hasRawClass(UnknownFields.class)
          || property.getName().equals(Places.ENHANCED_FIELD);
    }
  }

  @Override
  public void serialize(UnknownFields place, JsonGenerator out, SerializerProvider call)
      throws IOException {
    Object outermost = null;
    for (JsonStreamContext at = out.getOutputContext(); at != null; at = at.getParent()) {
      if (at.inObject() && PendingRemovals.isPendingIn(at.getCurrentValue())) {
        outermost = at.getCurrentValue();
      }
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
