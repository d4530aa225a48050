package dev.carryover.avro.read;

import static java.util.Objects.requireNonNull;

import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.support.Names;
import dev.carryover.support.Values;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericArray;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

/** Takes values out of generic ones, which must still fit their schema. */
final class Blanks {
  /** Gives what a field holds in place of its real value. */
  interface Filler {
    @Nullable Object of(Schema.Field field, @Nullable Object real);
  }

  private Blanks() {}

  /** A copy of the value with the filler's value at each of the paths. */
  static @Nullable Object less(@Nullable Object value, Set<String> paths, Filler filler) {
    if (paths.isEmpty()) {
      return value;
    } else if (value instanceof Collection<?> items) {
      List<@Nullable Object> left = new ArrayList<>(items);
      left.replaceAll(item -> less(item, paths, filler));
      return value instanceof GenericArray<?> array
          ? new GenericData.Array<>(array.getSchema(), left)
          : left;
    } else if (value instanceof Map<?, ?> entries) {
      Map<Object, @Nullable Object> left = Values.emptyLike(entries);
      entries.forEach((key, item) -> left.put(key, less(item, paths, filler)));
      return left;
    } else if (value instanceof IndexedRecord record) {
      return copyOf(record, (field, part) -> less(field, part, paths, filler));
    }
    return value;
  }

  /** The same for one field's value, given the paths of its record. */
  static @Nullable Object less(
      Schema.Field field, @Nullable Object value, Set<String> paths, Filler filler) {
    return paths.contains(field.name())
        ? filler.of(field, value)
        : less(value, Names.below(paths, field.name()), filler);
  }

  static @Nullable Object defaultOrBlank(Schema.Field field, @Nullable Object real) {
    byte[] bytes = FieldDefaults.bytes(field);
    return bytes == null ? blank(field, real) : ExactReader.shared(field.schema()).read(bytes, 0);
  }

  static @Nullable Object blank(Schema.Field field, @Nullable Object real) {
    return blank(field.schema(), real);
  }

  /**
   * A value that says nothing. It follows the real one only through a union of records, which may
   * be endless.
   */
  static @Nullable Object blank(Schema type, @Nullable Object real) {
    return switch (type.getType()) {
      case NULL -> null;
      case BOOLEAN -> false;
      case INT -> (Object) 0;
      case LONG -> (Object) 0L;
      case FLOAT -> (Object) 0f;
      case DOUBLE -> (Object) 0d;
      case STRING -> "";
      case BYTES -> ByteBuffer.allocate(0);
      case FIXED -> new GenericData.Fixed(type);
      case ENUM -> new GenericData.EnumSymbol(type, type.getEnumSymbols().get(0));
      case ARRAY -> new GenericData.Array<>(0, type);
      case MAP -> new TextMap(0);
      case RECORD ->
          copyOf(real == null ? new GenericData.Record(type) : (IndexedRecord) real, Blanks::blank);
      case UNION ->
          blank(
              type.getTypes().stream()
                  .filter(branch -> branch.getType() != Schema.Type.RECORD)
                  .findFirst()
                  .orElseGet(() -> ((IndexedRecord) requireNonNull(real)).getSchema()),
              real);
    };
  }

  /** Whether every blank within the schema can be made without the real value. */
  static boolean needsNoValues(Schema schema) {
    for (Schema type : SchemaTypes.within(schema)) {
      if (type.isUnion()
          && type.getTypes().stream().allMatch(each -> each.getType() == Schema.Type.RECORD)) {
        return false;
      }
    }
    return true;
  }

  private static IndexedRecord copyOf(IndexedRecord record, Filler change) {
    IndexedRecord copy = new GenericData.Record(record.getSchema());
    for (Schema.Field field : record.getSchema().getFields()) {
      copy.put(field.pos(), change.of(field, record.get(field.pos())));
    }
    return copy;
  }
}
