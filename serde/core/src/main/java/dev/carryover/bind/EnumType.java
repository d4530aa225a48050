package dev.carryover.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.Default;
import dev.carryover.Tag;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A Java enum. */
public final class EnumType extends DeclaredType {
  /**
   * One constant.
   *
   * @param name its name in a schema
   * @param number its tag, or else its position
   */
  public record Symbol(String name, int number, Enum<?> constant) {}

  private final List<Symbol> symbols;
  private final Map<String, Symbol> byName = new HashMap<>();
  private final @Nullable Symbol fallback;
  private final @Nullable MethodHandle creator;
  private final int tagCount;

  EnumType(TypeUse use, Dialect dialect) {
    super(use, dialect);
    Class<?> type = use.raw();
    dialect.library().refuseUnhonoured(type);
    Map<String, Field> fields =
        Stream.of(type.getDeclaredFields())
            .filter(Field::isEnumConstant)
            .collect(Collectors.toMap(Field::getName, field -> field));
    Default given = type.getAnnotation(Default.class);
    List<Symbol> all = new ArrayList<>();
    Symbol standIn = null;
    int tagged = 0;
    for (Object each : type.getEnumConstants()) {
      Enum<?> constant = (Enum<?>) each;
      Field field = requireNonNull(fields.get(constant.name()));
      Tag tag = field.getAnnotation(Tag.class);
      tagged += tag == null ? 0 : 1;
      String name = Naming.of(constant, field, dialect.library());
      Symbol symbol = new Symbol(name, tag == null ? all.size() : tag.value(), constant);
      if (byName.put(name, symbol) != null) {
        throw new ConfigException(this + " has two constants named " + name);
      }
      all.add(symbol);
      if (given != null
          ? given.value().equals(name) || given.value().equals(constant.name())
          : dialect.library().marksFallback(field)) {
        standIn = symbol;
      }
    }
    if (given != null && standIn == null) {
      throw new ConfigException(this + " has no constant " + given.value() + " for its @Default");
    }
    this.symbols = List.copyOf(all);
    this.fallback = standIn;
    // Without a default, a creator's answer may be a catch-all, whose symbol nothing would carry.
    this.creator = standIn == null ? null : dialect.library().creatorOf(type);
    this.tagCount = tagged;
  }

  /** In the order of the constants. */
  public List<Symbol> symbols() {
    return symbols;
  }

  public @Nullable Symbol symbol(String name) {
    return byName.get(name);
  }

  public boolean hasOtherSpellings() {
    return creator != null;
  }

  /** The symbol that the enum's own creator takes a text for, unless that is only the fallback. */
  public @Nullable Symbol spelledOtherwise(String text) {
    try {
      Object constant = creator == null ? null : Handles.read(creator, text);
      return constant == null || symbolOf(constant).equals(fallback) ? null : symbolOf(constant);
    } catch (RuntimeException lacksIt) {
      return null;
    }
  }

  @SuppressWarnings("EnumOrdinal") // The symbols are those of this very class.
  public Symbol symbolOf(Object constant) {
    return symbols.get(((Enum<?>) constant).ordinal());
  }

  /** The one that stands for the symbols which this enum lacks. */
  public @Nullable Symbol fallback() {
    return fallback;
  }

  /**
   * Whether the constants pair by number, in a format that has numbers, and not by name.
   *
   * @throws ConfigException if only some have a tag, or two have the same
   */
  public boolean isTagged() {
    if (tagCount > 0
        && (tagCount < symbols.size()
            || symbols.stream().map(Symbol::number).distinct().count() < tagCount)) {
      throw new ConfigException("Give each constant of " + this + " a @Tag of its own, or none");
    }
    return tagCount > 0;
  }
}
