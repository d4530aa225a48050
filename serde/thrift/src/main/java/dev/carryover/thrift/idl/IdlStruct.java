package dev.carryover.thrift.idl;

import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A struct, union or exception. Fields are added after it is made, so that it can hold itself. */
public final class IdlStruct implements IdlType {
  public enum Presence {
    REQUIRED,
    OPTIONAL,
    UNSPECIFIED
  }

  /** The default is a Long, a Double, a String or a {@link Literal}. */
  public record Field(
      int id, String name, IdlType type, Presence presence, @Nullable Object byDefault, int wire) {
    /** The wire type is kept because asking a type for it is a slow call on the warm path. */
    public Field(int id, String name, IdlType type, Presence presence, @Nullable Object byDefault) {
      this(id, name, type, presence, byDefault, type.wire());
    }

    public boolean isRequired() {
      return presence == Presence.REQUIRED;
    }
  }

  /** A constant list, set, map or struct, as the IDL spells it. Keys and values alternate. */
  public record Literal(String text, List<Object> parts) {
    public static Literal ofList(List<Object> elements) {
      return new Literal(
          elements.stream().map(IdlPrinter::constant).collect(Collectors.joining(", ", "[", "]")),
          elements);
    }

    public static Literal ofMap(List<Object> keysAndValues) {
      StringBuilder text = new StringBuilder("{");
      for (int i = 0; i < keysAndValues.size(); i++) {
        text.append(i == 0 ? "" : i % 2 == 1 ? ": " : ", ");
        text.append(IdlPrinter.constant(keysAndValues.get(i)));
      }
      return new Literal(text.append('}').toString(), keysAndValues);
    }
  }

  /** The annotation of a struct that stands for a union, because a Java record made it. */
  static final String CHOICE = "carryover.union";

  public final String name;
  final String keyword;
  public final boolean isUnion;

  /** Whether setting one member clears a carried one. */
  public boolean isChoice;

  public final List<Field> fields = new ArrayList<>();
  public final List<Field> required = new ArrayList<>();
  public final List<Field> defaulted = new ArrayList<>();
  private final IdTable<Field> byId = new IdTable<>();
  private final Map<String, Field> byName = new HashMap<>();
  private final Map<String, List<Field>> bySpelling = new HashMap<>();
  private final Map<Integer, byte[]> defaults = new ConcurrentHashMap<>();
  private @Nullable ThriftSchema alone;

  /** Asking each time is a slow native call, for an object that has served as a lock. */
  private final int hash = System.identityHashCode(this);

  public IdlStruct(String keyword, String name) {
    this.keyword = keyword;
    this.isUnion = keyword.equals("union");
    this.isChoice = isUnion;
    this.name = name;
  }

  public void add(Field field) {
    if (field.id() != (short) field.id()) {
      throw new IllegalArgumentException(name + "." + field.name() + " has an id beyond 16 bits");
    }
    if (field(field.id()) != null || field(field.name()) != null) {
      throw new IllegalArgumentException(
          "%s has two fields with the id %d or the name %s"
              .formatted(name, field.id(), field.name()));
    }
    fields.add(field);
    byId.put(field.id(), field);
    byName.put(field.name(), field);
    bySpelling.computeIfAbsent(FieldName.plain(field.name()), any -> new ArrayList<>()).add(field);
    if (field.isRequired() && !isUnion) {
      required.add(field);
    }
    if (field.byDefault() != null && !isUnion) {
      defaulted.add(field);
    }
  }

  public @Nullable Field field(int id) {
    return byId.get(id);
  }

  public @Nullable Field field(String fieldName) {
    return byName.get(fieldName);
  }

  /** The fields whose names differ from this one at most in case and underscores. */
  public List<Field> spelledLike(String fieldName) {
    return bySpelling.getOrDefault(FieldName.plain(fieldName), List.of());
  }

  /** The field that a step of a path names, in any spelling that {@link FieldName} allows. */
  public @Nullable Field find(String step) {
    Field exact = field(step);
    if (exact != null || spelledLike(step).isEmpty()) {
      return exact;
    }
    int at = FieldName.find(step, fields.stream().map(each -> new FieldName(each.name())).toList());
    return at < 0 ? null : fields.get(at);
  }

  /** The bytes of a field's default, which are worked out once. */
  public byte[] encodedDefault(Field field, Function<Field, byte[]> encode) {
    byte[] bytes = defaults.get(field.id());
    if (bytes == null) {
      bytes = encode.apply(field);
      defaults.put(field.id(), bytes);
    }
    return bytes;
  }

  /** A field that the schema does not declare goes by its id. */
  public String nameOf(int id) {
    Field field = field(id);
    return field == null ? Integer.toString(id) : field.name();
  }

  /** A file of its own, for a struct that no registered file has at its top level. */
  public synchronized ThriftSchema alone(String namespace) {
    if (alone == null) {
      alone = ThriftSchema.printed(namespace, List.of(this));
    }
    return alone;
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public int wire() {
    return TType.STRUCT;
  }

  @Override
  public String label() {
    return name;
  }
}
