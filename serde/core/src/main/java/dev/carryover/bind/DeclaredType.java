package dev.carryover.bind;

import dev.carryover.Tag;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Names;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A record, class, enum or sealed type of the application's. There is one instance for each class,
 * dialect and choice of type arguments, so they can be compared and cached by identity.
 */
public abstract sealed class DeclaredType implements JavaType
    permits ObjectType, EnumType, UnionType {
  final TypeUse use;
  final Dialect dialect;
  final Map<PerType<?>, Object> cached = new ConcurrentHashMap<>();
  private final String name;
  private final List<String> aliases;

  DeclaredType(TypeUse use, Dialect dialect) {
    this.use = use;
    this.dialect = dialect;
    this.name = Naming.of(use.raw()) + suffixFor(use.arguments());
    this.aliases = Naming.aliases(use.raw(), dialect.library());
  }

  /** Two uses of a generic type have different fields, so a schema needs two names. */
  private static String suffixFor(List<TypeUse> arguments) {
    return arguments.isEmpty()
        ? ""
        : arguments.stream().map(DeclaredType::word).collect(Collectors.joining("And", "Of", ""));
  }

  private static String word(TypeUse type) {
    String own =
        type.isArray()
            ? "Array"
            : type.base() == byte[].class ? "Bytes" : Names.simple(Naming.of(type.raw()));
    return (type.nullable() ? "Nullable" : "") + own + suffixFor(type.arguments());
  }

  @Override
  public Class<?> valueClass() {
    return use.raw();
  }

  /** The full name in a schema, such as {@code shop.Order} or {@code shop.EnvelopeOfOrder}. */
  public String name() {
    return name;
  }

  public String simpleName() {
    return Names.simple(name);
  }

  /** Other names, which a derived schema states. */
  public List<String> aliases() {
    return aliases;
  }

  /** All the full names that a writer may have for this type, with its own first. */
  public List<String> names() {
    return Stream.concat(Stream.of(name, Naming.of(use.raw())), aliases.stream())
        .distinct()
        .toList();
  }

  /** Whether one of its {@link #names} has this simple name. */
  public boolean answersTo(String simpleName) {
    return names().stream().map(Names::simple).anyMatch(simpleName::equals);
  }

  /** Its number among the alternatives of a sealed type. */
  public OptionalInt tag() {
    Tag tag = use.raw().getAnnotation(Tag.class);
    return tag == null ? OptionalInt.empty() : OptionalInt.of(tag.value());
  }

  @Override
  public String toString() {
    return use.raw().getName();
  }
}
