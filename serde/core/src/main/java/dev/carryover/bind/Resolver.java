package dev.carryover.bind;

import dev.carryover.Convert;
import dev.carryover.Decimal;
import dev.carryover.Precision;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.PerClass;
import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Decides what one use of a type means. This is the table of supported types. */
final class Resolver {
  /**
   * A type as a format sees it.
   *
   * @param conversion between the application's values and the format's, if they differ
   */
  record Resolved(JavaType type, boolean nullable, @Nullable Conversion conversion) {
    /** This type as the wire form of another. */
    Resolved from(Conversion outer) {
      return new Resolved(type, nullable, outer.then(conversion));
    }
  }

  private record Key(Dialect dialect, TypeUse type) {}

  private static final PerClass<Map<Key, DeclaredType>> DECLARED =
      new PerClass<>(any -> new ConcurrentHashMap<>());

  /** Ends {@code Nest<T>} holding a {@code Nest<List<T>>}, and converters that go in a circle. */
  private static final int MAX_DEPTH = 32;

  private final Dialect dialect;
  private final String where;
  private int depth;

  Resolver(Dialect dialect, String where) {
    this.dialect = dialect;
    this.where = where;
  }

  Resolved resolve(TypeUse use) {
    if (++depth > MAX_DEPTH || use.all().count() > MAX_DEPTH) {
      throw refusal(use, "its type arguments or converters never end");
    }
    Resolved resolved = resolveNonNull(use);
    depth--;
    return use.nullable() && !use.raw().isPrimitive()
        ? new Resolved(resolved.type, true, resolved.conversion)
        : resolved;
  }

  private Resolved resolveNonNull(TypeUse use) {
    if (!(use.base() instanceof Class<?> type)) {
      throw refusal(
          use,
          "the type argument is not known. Name the whole type, as in"
              + " CarryoverSerde.of(new TypeOf<Envelope<Order>>() {}, config)");
    }
    if (type == Optional.class) {
      if (argument(use, 0).base() == Optional.class) {
        throw refusal(
            use, "an Optional within it would be empty in two ways, and null is only one");
      }
      Resolved content = resolve(argument(use, 0).with(use.annotations(), true));
      return content.from(Conversion.OPTIONAL);
    }
    Conversions.Custom custom = Conversions.custom(use, dialect.library());
    if (custom != null) {
      return converted(use, custom);
    }
    Scalar scalar = Scalar.of(type);
    if (scalar != null) {
      return plain(ScalarType.of(scalar, use, where));
    }
    ScalarType.refuseAnnotations(use, where);
    if (type == Date.class) {
      return plain(new ScalarType(Scalar.INSTANT, ChronoUnit.MILLIS, null)).from(Conversions.DATE);
    }
    if (dialect.owns().test(type) || type == Object.class || type == Void.class) {
      return plain(new OpaqueType(type));
    }
    if (type == char.class || type == Character.class) {
      return plain(ScalarType.STRING).from(Conversions.CHARACTER);
    }
    if (type == CharSequence.class) {
      return plain(ScalarType.STRING).from(Conversions.CHAR_SEQUENCE);
    }
    if (use.isArray() || Containers.LISTS.contains(type) || Containers.SETS.contains(type)) {
      return list(use);
    }
    return Containers.MAPS.contains(type) ? map(use) : plain(declared(use));
  }

  private static Resolved plain(JavaType type) {
    return new Resolved(type, false, null);
  }

  private Resolved converted(TypeUse use, Conversions.Custom custom) {
    List<Annotation> passedOn =
        use.annotations().stream().filter(each -> !(each instanceof Convert)).toList();
    Resolved wire = resolve(custom.wire().with(passedOn, false));
    Conversions.refuseLossOfPlace(use.raw(), custom.wire());
    return wire.from(custom.conversion());
  }

  private Resolved list(TypeUse use) {
    Resolved element = resolve(argument(use, 0));
    boolean isSet = Containers.SETS.contains(use.base());
    boolean isSetToFormat = isSet && dialect.hasSets();
    return new Resolved(
        new ListType(element.type, element.nullable, isSetToFormat, isSet == isSetToFormat),
        false,
        Containers.list(use.raw(), isSetToFormat, element.conversion));
  }

  private Resolved map(TypeUse use) {
    Resolved key = resolve(argument(use, 0));
    Resolved value = resolve(argument(use, 1));
    if (!dialect.takesKey().test(key.type)) {
      Conversion text = Conversions.keyAsText(key.type);
      if (text == null) {
        throw refusal(use, "its keys are not scalars or enums. Give them a Converter to a String");
      }
      key =
          new Resolved(
              ScalarType.STRING, false, key.conversion == null ? text : key.conversion.then(text));
    }
    return new Resolved(
        new MapType(key.type, value.type, value.nullable),
        false,
        Containers.map(use.raw(), key.conversion, value.conversion));
  }

  private DeclaredType declared(TypeUse use) {
    Class<?> type = use.raw();
    TypeUse bare =
        new TypeUse(
            type, use.arguments().stream().map(Resolver::essence).toList(), List.of(), false);
    Map<Key, DeclaredType> known = DECLARED.get(shortestLived(bare));
    Key key = new Key(dialect, bare);
    DeclaredType found = known.get(key);
    if (found != null) {
      return found;
    }
    DeclaredType made;
    if (type.isEnum()) {
      made = new EnumType(bare, dialect);
    } else if (UnionType.isUnion(type) && !type.getName().startsWith("java.")) {
      made = new UnionType(bare, dialect);
    } else if (Structure.isApplicationClass(type)) {
      made = new ObjectType(bare, dialect);
    } else {
      throw refusal(use, whyUnsupported(type));
    }
    return Objects.requireNonNullElse(known.putIfAbsent(key, made), made);
  }

  /** Without the annotations that make no difference to a schema. */
  private static TypeUse essence(TypeUse use) {
    return new TypeUse(
        use.base(),
        use.arguments().stream().map(Resolver::essence).toList(),
        use.annotations().stream().filter(Resolver::shapesType).toList(),
        use.nullable());
  }

  static boolean shapesType(Annotation annotation) {
    return annotation instanceof Decimal
        || annotation instanceof Precision
        || annotation instanceof Convert;
  }

  /** A shared {@code Envelope} must not keep the class loader of an application's {@code Order}. */
  private static Class<?> shortestLived(TypeUse use) {
    return use.all()
        .<Class<?>>map(TypeUse::raw)
        .max(
            Comparator.comparingLong(
                type ->
                    Stream.iterate(type.getClassLoader(), Objects::nonNull, ClassLoader::getParent)
                        .count()))
        .orElseThrow();
  }

  private static String whyUnsupported(Class<?> type) {
    if (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type)) {
      return "declare it as a List, Set or Map, which keep the order that they were read in";
    }
    if (Modifier.isAbstract(type.getModifiers()) && !type.getName().startsWith("java.")) {
      return "it is abstract and not sealed, so nothing says which class to read into"
          + (Lineage.isKotlin(type)
              ? ". A sealed Kotlin type needs the library carryover-kotlin"
              : "");
    }
    return "it is built on a class of the JDK's or of another format's. Give it a Converter";
  }

  private TypeUse argument(TypeUse use, int index) {
    if (use.arguments().isEmpty()) {
      throw refusal(use, "it has no type arguments");
    }
    return use.arguments().get(index);
  }

  private ConfigException refusal(TypeUse use, String reason) {
    String name = use.isArray() ? use.raw().getTypeName() : use.base().getTypeName();
    return new ConfigException("Cannot use %s as %s: %s".formatted(name, where, reason));
  }
}
