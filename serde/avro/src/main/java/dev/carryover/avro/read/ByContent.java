package dev.carryover.avro.read;

import dev.carryover.avro.wire.AvroOutput;
import java.nio.ByteBuffer;
import java.util.AbstractCollection;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * A value that is equal by its known content. Its own {@code equals} will not do: that tells {@code
 * Utf8} from {@code String}, compares {@code byte[]} by identity and skips fields that Avro does
 * not sort by. Only generic records are compared by their fields, and any two others are equal.
 */
public final class ByContent {
  private enum Sort {
    TEXT,
    BYTES,
    SYMBOL,
    LIST,
    MAP,
    RECORD,
    OTHER
  }

  private @Nullable Object value;

  ByContent(@Nullable Object value) {
    this.value = value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ByContent that && equal(value, that.value);
  }

  @Override
  public int hashCode() {
    return hash(value);
  }

  public static boolean equal(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null || one == other) {
      return one == other;
    }
    Sort sort = sortOf(one);
    if (one.getClass() != other.getClass() && sort != sortOf(other)) {
      return false;
    }
    return switch (sort) {
      case TEXT ->
          (one instanceof String text && other instanceof String)
              ? text.equals(other)
              : utf8(one).equals(utf8(other));
      case BYTES -> bytes(one).equals(bytes(other));
      case SYMBOL -> ValueRestorer.nameOf(one).equals(ValueRestorer.nameOf(other));
      case LIST -> equalItems((Collection<?>) one, (Collection<?>) other);
      case MAP -> entriesOf(one).equals(entriesOf(other));
      case RECORD -> equalItems(fieldsOf(one), fieldsOf(other));
      case OTHER -> one.equals(other);
    };
  }

  private static boolean equalItems(Collection<?> one, Collection<?> other) {
    boolean equal = one.size() == other.size();
    Iterator<?> others = other.iterator();
    for (Iterator<?> items = one.iterator(); equal && items.hasNext(); ) {
      equal = equal(items.next(), others.next());
    }
    return equal;
  }

  /** Records of the application's keep their own unknown fields, so nothing depends on theirs. */
  private static List<?> fieldsOf(Object record) {
    if (record.getClass() != GenericData.Record.class) {
      return List.of();
    }
    IndexedRecord generic = (IndexedRecord) record;
    return generic.getSchema().getFields().stream().map(field -> generic.get(field.pos())).toList();
  }

  private static int hash(@Nullable Object value) {
    if (value == null) {
      return 0;
    }
    int hash = 1;
    switch (sortOf(value)) {
      case TEXT -> hash = value.toString().hashCode();
      case BYTES -> hash = bytes(value).hashCode();
      case SYMBOL -> hash = ValueRestorer.nameOf(value).hashCode();
      case LIST -> {
        for (Object item : (Collection<?>) value) {
          hash = 31 * hash + hash(item);
        }
      }
      case MAP -> hash = entriesOf(value).hashCode();
      case RECORD -> hash = hash(fieldsOf(value));
      case OTHER -> hash = value.hashCode();
    }
    return hash;
  }

  private static Sort sortOf(Object value) {
    // Classes first, since a test for an interface is slow when it fails.
    if (value instanceof String || value instanceof Utf8) {
      return Sort.TEXT;
    } else if (value instanceof Number || value instanceof Boolean) {
      return Sort.OTHER;
    } else if (value instanceof Record
        || value instanceof SpecificRecordBase
        || value instanceof GenericData.Record) {
      return Sort.RECORD;
    } else if (value instanceof Enum<?>) {
      return Sort.SYMBOL;
    } else if (value instanceof AbstractMap) {
      return Sort.MAP;
    }
    return value instanceof AbstractCollection ? Sort.LIST : sortByInterface(value);
  }

  private static Sort sortByInterface(Object value) {
    if (value instanceof GenericEnumSymbol<?>) {
      return Sort.SYMBOL;
    } else if (value instanceof byte[]
        || value instanceof ByteBuffer
        || value instanceof GenericFixed) {
      return Sort.BYTES;
    } else if (value instanceof IndexedRecord) {
      return Sort.RECORD;
    } else if (value instanceof Collection) {
      return Sort.LIST;
    } else if (value instanceof Map) {
      return Sort.MAP;
    }
    return value instanceof CharSequence ? Sort.TEXT : Sort.OTHER;
  }

  private static Utf8 utf8(Object text) {
    return text instanceof Utf8 encoded ? encoded : new Utf8(text.toString());
  }

  private static ByteBuffer bytes(Object value) {
    return value instanceof ByteBuffer buffer
        ? buffer
        : ByteBuffer.wrap(AvroOutput.bytesOf(value, "bytes"));
  }

  private static Map<ByContent, ByContent> entriesOf(Object map) {
    Map<ByContent, ByContent> entries = new HashMap<>();
    ((Map<?, ?>) map).forEach((key, item) -> entries.put(new ByContent(key), new ByContent(item)));
    return entries;
  }
}
