package dev.carryover.bind;

import dev.carryover.Fallback;
import dev.carryover.SchemaName;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.PlainRecords;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandle;
import java.util.List;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * A Java record, a plain class or a Kotlin class. A format need not know which: it reads properties
 * with their getters, and makes an instance with one call that takes them all.
 */
public final class ObjectType extends DeclaredType {
  /** The JVM allows a handle 254 parameter slots, and a {@code long} takes two. */
  public static final int MAX_FLAT_PROPERTIES = 100;

  private final Structure structure;
  private final @Nullable MethodHandle place;
  private final boolean isFallback;

  // These wait for their first use, since a property's type may be this one. A race only makes two.
  private volatile @Nullable Properties resolved;
  private volatile @Nullable MethodHandle constructor;
  private volatile @Nullable MethodHandle spreadConstructor;

  ObjectType(TypeUse use, Dialect dialect) {
    super(use, dialect);
    dialect.library().refuseUnhonoured(use.raw());
    this.structure = Structure.of(use.raw(), dialect.library() == Library.JACKSON);
    this.place = Places.getterOf(structure);
    this.isFallback = checkFallback();
  }

  /** All but the place and the members that are left out. */
  public List<Property> properties() {
    return resolved().list();
  }

  /**
   * Reads the place, as {@code (Object)Object}. Null if the type has none. It returns null for a
   * field that was never set, and throws a {@link Fault} for a null component.
   */
  public @Nullable MethodHandle place() {
    return place;
  }

  /**
   * Whether nothing is lost in reading: it has a place, or a property that takes all other fields.
   */
  public boolean keepsUnknownFields() {
    return place != null
        || (properties().stream().anyMatch(Property::isInlined)
            && parts().stream().noneMatch(ObjectType::hidesSymbols));
  }

  /** Only a place can keep the unknown symbol that an enum's default stands for. */
  private static boolean hidesSymbols(JavaType type) {
    return type instanceof EnumType symbols
        ? symbols.fallback() != null
        : !(type instanceof DeclaredType)
            && type.parts().stream().anyMatch(ObjectType::hidesSymbols);
  }

  /** Whether it stands for all the types that its sealed type lacks. */
  public boolean isFallback() {
    return isFallback;
  }

  /**
   * Whether each getter gives the same value for as long as an instance lives. A list or another
   * record among those values may still change within.
   */
  public boolean isFinal() {
    return resolved().isFinal();
  }

  /** Whether an instance holds just what it is given, and making one runs no code that can fail. */
  public boolean isPlain() {
    return !resolved().converts() && PlainRecords.isPlain(valueClass());
  }

  /**
   * Takes each property's value as its getter returns it, and then an {@code UnknownFields} as an
   * {@code Object}, which it ignores if there is no place. It is for at most {@link
   * #MAX_FLAT_PROPERTIES} properties.
   */
  public MethodHandle constructor() {
    MethodHandle known = constructor;
    if (known == null) {
      known = resolved().construction().flat();
      constructor = known;
    }
    return known;
  }

  /** The same for any number of properties, as {@code (Object[])Object}. */
  public MethodHandle spreadConstructor() {
    MethodHandle known = spreadConstructor;
    if (known == null) {
      known = resolved().construction().spread();
      spreadConstructor = known;
    }
    return known;
  }

  @Override
  public List<JavaType> parts() {
    return properties().stream().map(Property::type).toList();
  }

  private Properties resolved() {
    Properties known = resolved;
    if (known == null) {
      known = Properties.of(structure, use, dialect);
      resolved = known;
    }
    return known;
  }

  private boolean checkFallback() {
    Class<?> type = valueClass();
    boolean suits =
        place != null
            && structure.members().stream()
                .allMatch(each -> each.isPlace() || Naming.isLeftOut(type, each))
            && Lineage.all(type).anyMatch(UnionType::isUnion);
    boolean marked = type.isAnnotationPresent(Fallback.class);
    if (marked && !suits) {
      throw new ConfigException(
          this
              + " is a @Fallback, so it must be a record of a sealed interface whose only component"
              + " is UnknownFields");
    }
    if (suits && !marked && !type.isAnnotationPresent(SchemaName.class) && tag().isEmpty()) {
      throw new ConfigException(
          this
              + " has no component but UnknownFields. Mark it @Fallback if it stands for all the"
              + " types that its interface lacks, or give it a @SchemaName if it is a type without"
              + " fields");
    }
    return marked;
  }
}
