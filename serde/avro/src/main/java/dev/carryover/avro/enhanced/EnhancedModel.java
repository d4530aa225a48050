package dev.carryover.avro.enhanced;

import dev.carryover.avro.bind.GeneratedClasses;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.bind.Places;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.specific.SpecificData;
import org.jspecify.annotations.Nullable;

/**
 * The model of an enhanced class, through which its builder copies values and makes defaults.
 *
 * <p>Avro loads only classes on a JVM-wide list, because a message's schema could name any class.
 * The types in this class's own schema were chosen by its programmer, so this model loads those
 * itself. All others remain subject to the list.
 */
public final class EnhancedModel extends SpecificData {
  private final @Nullable ClassLoader loader;
  private final Set<String> ownTypes = new HashSet<>();
  private final Map<String, Optional<Class<?>>> ownClasses = new ConcurrentHashMap<>();
  private boolean fastReader = SpecificData.get().isFastReaderEnabled();

  public EnhancedModel(Class<?> generated, Schema schema) {
    super(SpecificData.class.getClassLoader());
    this.loader = generated.getClassLoader();
    SchemaTypes.within(schema).stream()
        .filter(SchemaTypes::isNamed)
        .forEach(type -> ownTypes.add(type.getFullName()));
  }

  @Override
  public @Nullable Class<?> getClass(Schema schema) {
    String name = schema.getFullName();
    Optional<Class<?>> own = ownClasses.get(name);
    if (own == null && ownTypes.contains(name)) {
      own = GeneratedClasses.find(schema, loader);
      ownClasses.put(name, own);
    }
    return own != null && own.isPresent() ? own.get() : super.getClass(schema);
  }

  @Override
  @SuppressWarnings("unchecked") // As unchecked as Avro's own.
  public <T> @Nullable T deepCopy(Schema schema, @Nullable T value) {
    return (T) AvroDeepCopy.of(this, schema, value);
  }

  Object inheritedCopy(Schema schema, Object value) {
    return super.deepCopy(schema, value);
  }

  @Override
  public Object newRecord(@Nullable Object old, Schema schema) {
    return emptied(super.newRecord(old, schema));
  }

  @Override
  public InstanceSupplier getNewRecordSupplier(Schema schema) {
    InstanceSupplier records = super.getNewRecordSupplier(schema);
    return (old, type) -> old == null ? records.newInstance(null, type) : newRecord(old, type);
  }

  /** Avro's reader can refill a used record, which must not keep the last message's fields. */
  private static Object emptied(Object record) {
    Places.Place place = Places.of(record.getClass());
    if (place != null) {
      place.set(record, null);
    }
    return record;
  }

  /** Avro turns its fast reader off for any subclass, lest it bypass an override. Ours hold. */
  @Override
  public boolean isFastReaderEnabled() {
    return fastReader;
  }

  @Override
  public GenericData setFastReaderEnabled(boolean enabled) {
    fastReader = enabled;
    return this;
  }
}
