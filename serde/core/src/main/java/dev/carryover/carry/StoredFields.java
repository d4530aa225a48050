package dev.carryover.carry;

import static java.util.Objects.requireNonNull;

import dev.carryover.BadRecordException;
import dev.carryover.UnknownFields;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Unknown fields that were stored and have come back. Jackson and Java serialization know no
 * registry, so they stay as they were stored until their record is written. Only then are they
 * checked against the serializer's registry, and become an origin of their format again.
 */
public final class StoredFields extends Origin.Unbound {
  /** Finds the writer's schema, and has its format make the origin. */
  public interface Opener {
    Origin open(StoredForm form, Object record);
  }

  private static final String WITHHELD = "withheld";

  private final StoredForm form;

  /** What {@code without} has asked for since. Without the schema it can only be noted. */
  private final List<FieldPath> removedSince;

  private StoredFields(StoredForm form, List<FieldPath> removedSince) {
    this.form = form;
    this.removedSince = removedSince;
  }

  /**
   * What stands for a place whose values must not show. Even one that is empty today cannot be
   * restored from that, so that the mistake shows before a writer adds a field.
   */
  public static String withhold(UnknownFields place) {
    return PendingRemovals.originOf(place) == null ? "" : WITHHELD;
  }

  public static UnknownFields restore(String text) {
    try {
      if (text.equals(WITHHELD)) {
        throw new Fault(
            "the mapper that wrote the record left them out. To store them, give that mapper an UnknownFieldsModule. To do without them, mark the property @JsonIgnore");
      }
      return text.isEmpty() ? none() : new StoredFields(StoredForm.parse(text), List.of());
    } catch (Fault fault) {
      throw fault.toBadRecord("Cannot restore unknown fields", null, null);
    }
  }

  public static String store(UnknownFields place) {
    try {
      Origin origin = PendingRemovals.leftToStore(place);
      StoredForm form =
          origin == null
              ? null
              : origin instanceof StoredFields stored ? stored.formAgain() : formOf(origin);
      return form == null ? "" : form.print();
    } catch (Fault fault) {
      throw fault.toBadRecord("Cannot store unknown fields", null, null);
    }
  }

  private static @Nullable StoredForm formOf(Origin origin) {
    Extract extract = origin.extract();
    String typeName = Records.typeName(origin.value());
    StoredSource source =
        extract == null || typeName == null ? null : StoredSource.of(extract, typeName);
    if (extract == null || source == null) {
      if (origin.isEmpty()) {
        return null;
      }
      throw new Fault(
          "they are not those of a record or class that was read under a registered schema. Store the value with CarryoverCodec");
    }
    return new StoredForm(
        source,
        origin.isEmpty(),
        // A hash of a value that was left out would let someone guess that value.
        extract.hasAllContent() ? origin.hashCode() : 0,
        extract.symbols(),
        List.copyOf(extract.names()),
        extract.removed().isEmpty() ? List.of() : List.copyOf(new TreeSet<>(extract.removed())),
        extract.body());
  }

  private StoredForm formAgain() {
    for (FieldPath path : removedSince) {
      if (!form.isEmpty() || !path.isLastStep()) {
        throw new Fault(
            "\"%s\" was removed after they were restored, and only a serializer has the schema to cut it out. Pass the value through a CarryoverCodec first"
                .formatted(path.text()));
      }
    }
    return form;
  }

  /**
   * The origin to write a record with, or null for none.
   *
   * @param paths those to remove from the record. It gains the ones that were only noted, and loses
   *     those that it has seen to
   */
  @Nullable Origin open(Opener opener, Object record, List<FieldPath> paths) {
    paths.addAll(removedSince);
    String typeName = form.source().typeName;
    if (!isCalled(record, typeName)) {
      if (form.isEmpty()) {
        return null;
      }
      throw new Fault(
          "the unknown fields were stored from a %s, and cannot be restored in a %s. If that is the same type, give it an @Alias"
              .formatted(typeName, record.getClass().getSimpleName()));
    }
    Origin origin = opener.open(form, record);
    // The class may have changed since. What it has learnt was not stored among its own values.
    Set<String> unknownNow = origin.names();
    for (String name : form.names()) {
      if (!unknownNow.contains(name) && !paths.removeIf(path -> path.dotted().equals(name))) {
        throw new Fault(
            "the stored unknown fields hold %s, which has since become a member of %s, so its value would be lost. To let it go, use without(\"%1$s\")"
                .formatted(name, typeName));
      }
    }
    if (form.symbols() > 0 && requireNonNull(origin.extract()).symbols() < form.symbols()) {
      throw new Fault(
          "the stored unknown fields of a %s hold an enum symbol that its class has since gained or has no member for, so the symbol would be lost"
              .formatted(typeName));
    }
    for (String path : form.removed()) {
      origin = origin.readAs(path.split("\\.", 2)[0]) == null ? origin.hiding(path) : origin;
    }
    // What the class has forgotten since is only a blank.
    for (String name : origin.names()) {
      origin = form.names().contains(name) ? origin : origin.hiding(name);
    }
    return origin;
  }

  private static boolean isCalled(Object record, String simpleName) {
    for (String name : RemovalPaths.typeNames(record)) {
      int dot = name.length() - simpleName.length() - 1;
      if (name.endsWith(simpleName) && (dot < 0 || name.charAt(dot) == '.')) {
        return true;
      }
    }
    return false;
  }

  public static boolean areIn(UnknownFields place) {
    return PendingRemovals.originOf(place) instanceof StoredFields;
  }

  /** Without the schema there is no content to compare, but there is what would be stored. */
  public static boolean areEqual(UnknownFields one, UnknownFields other) {
    try {
      return (one.isEmpty() && other.isEmpty())
          || (one.hashCode() == other.hashCode() && store(one).equals(store(other)));
    } catch (BadRecordException cannotBeStored) {
      return false;
    }
  }

  public int originalHash() {
    return form.hash();
  }

  @Override
  public @Nullable Object value() {
    return null;
  }

  @Override
  public String writerTypeName() {
    return form.source().typeName;
  }

  @Override
  public Format format() {
    Format format = Formats.forSchemaType(form.source().schemaType);
    if (format == null) {
      throw new ConfigException(
          "The stored unknown fields are of type %s, and no such format is on the class path"
              .formatted(form.source().schemaType));
    }
    return format;
  }

  @Override
  public Origin hiding(String path) {
    return form.removed().contains(path)
        ? this
        : new StoredFields(
            form, Stream.concat(removedSince.stream(), Stream.of(FieldPath.parse(path))).toList());
  }

  @Override
  public Origin overwriting(String knownField) {
    return form.symbols() == 0 ? this : hiding(knownField);
  }

  @Override
  public boolean isEmpty() {
    return form.isEmpty() || (!form.names().isEmpty() && names().isEmpty() && form.symbols() == 0);
  }

  @Override
  public Set<String> names() {
    Set<String> names = new LinkedHashSet<>(form.names());
    for (FieldPath path : removedSince) {
      int at = FieldName.find(path.dotted(), form.names().stream().map(FieldName::new).toList());
      if (at >= 0) {
        names.remove(form.names().get(at));
      }
    }
    return Collections.unmodifiableSet(names);
  }

  @Override
  protected Map<String, ?> content() {
    return Map.of("(stored)", form.print());
  }
}
