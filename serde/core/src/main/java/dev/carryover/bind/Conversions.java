package dev.carryover.bind;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import dev.carryover.Convert;
import dev.carryover.Converter;
import dev.carryover.bind.classes.Introspector;
import dev.carryover.bind.classes.Lineage;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import dev.carryover.support.PerClass;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InaccessibleObjectException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Date;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** The conversions of single values. Each is exact, or throws a {@link Fault}. */
public final class Conversions {
  /** A conversion that the application asked for, and the type that it leads to. */
  public record Custom(TypeUse wire, Conversion conversion) {}

  @SuppressWarnings("JavaUtilDate")
  static final Conversion DATE =
      Conversion.of(
          date -> {
            // Only this subclass has more to it than milliseconds, and java.sql.Date refuses
            // toInstant.
            boolean isFiner = date.getClass().getName().equals("java.sql.Timestamp");
            return isFiner
                ? ((Date) date).toInstant()
                : Instant.ofEpochMilli(((Date) date).getTime());
          },
          instant -> new Date(new Epoch(Scalar.INSTANT, ChronoUnit.MILLIS).toCount(instant)),
          false);

  static final Conversion CHARACTER =
      Conversion.of(
          Object::toString,
          text -> {
            if (((String) text).length() != 1) {
              throw new Fault("the text is not one character");
            }
            return ((String) text).charAt(0);
          },
          true);

  static final Conversion CHAR_SEQUENCE = Conversion.of(Object::toString, text -> text, false);

  /** Leaves every type as it is, but for converters and the containers that hold them. */
  private static final Dialect ONLY_CONVERTERS =
      new Dialect(
          Library.NONE,
          type ->
              !type.isArray()
                  && !Collection.class.isAssignableFrom(type)
                  && !Map.class.isAssignableFrom(type),
          anyKey -> true,
          false);

  private static final PerClass<Optional<Conversion>> OF_CLASS =
      new PerClass<>(
          type ->
              Optional.ofNullable(type.isAnnotationPresent(Convert.class) ? custom(type) : null)
                  .map(Custom::conversion));

  private Conversions() {}

  /** Null unless the value's own class is marked {@link Convert}. */
  public static @Nullable Conversion ofValue(Object value) {
    return OF_CLASS.get(value.getClass()).orElse(null);
  }

  /** What the converters anywhere in a member's type make of its value, in no particular format. */
  public static Optional<Conversion> ofMember(Class<?> owner, Member member) {
    TypeUse declared =
        Properties.withTypeAnnotationsOf(member).substitute(TypeUse.of(owner).variables());
    if (declared.all().allMatch(each -> converterOf(each) == null)) {
      return Optional.empty();
    }
    try {
      return Optional.ofNullable(
          new Resolver(ONLY_CONVERTERS, member.name()).resolve(declared).conversion());
    } catch (ConfigException dependsOnATypeArgumentOrCannotBeWritten) {
      return Optional.empty();
    }
  }

  /**
   * The names of the fields that the converted classes in a type have, and their wire types lack.
   */
  public static Set<String> namesConvertedAway(TypeUse declared) {
    Set<String> names = new HashSet<>();
    for (TypeUse use : declared.all().filter(each -> converterOf(each) != null).toList()) {
      TypeUse wire = requireNonNull(custom(use, Library.NONE)).wire;
      fieldNames(use).filter(name -> fieldNames(wire).noneMatch(name::equals)).forEach(names::add);
    }
    return names;
  }

  private static Stream<String> fieldNames(TypeUse use) {
    return use.all()
        .map(TypeUse::raw)
        .filter(type -> !type.getName().startsWith("java."))
        .flatMap(type -> Lineage.fields(type).stream())
        .map(Field::getName);
  }

  private static @Nullable Convert converterOf(TypeUse use) {
    Convert given = use.annotation(Convert.class);
    return given != null ? given : use.raw().getAnnotation(Convert.class);
  }

  /** The conversion of a class that is marked {@link Convert}, or else null. */
  public static @Nullable Custom custom(Class<?> type) {
    Custom custom = custom(TypeUse.of(type), Library.NONE);
    if (custom != null) {
      refuseLossOfPlace(type, custom.wire);
    }
    return custom;
  }

  static @Nullable Custom custom(TypeUse use, Library library) {
    Convert given = converterOf(use);
    Introspector.Wrapper wrapper = given == null ? Structure.wrapperOf(use.raw()) : null;
    if (wrapper != null) {
      return new Custom(
          wrapper.content().substitute(use.variables()),
          Conversion.of(
              value -> requireNonNull(Handles.read(wrapper.unwrap(), value)),
              content -> requireNonNull(Handles.read(wrapper.wrap(), content)),
              true));
    }
    try {
      return given != null
          ? byConverter(use.raw(), given.value())
          : library.conversionOf(use.raw());
    } catch (ReflectiveOperationException | InaccessibleObjectException e) {
      throw new ConfigException(
          "Cannot make the converter of %s, which needs a constructor that takes nothing: %s"
              .formatted(use.raw().getName(), e));
    }
  }

  @SuppressWarnings("unchecked") // Its first type argument has been compared with the type.
  private static Custom byConverter(Class<?> type, Class<? extends Converter<?, ?>> converter)
      throws ReflectiveOperationException {
    TypeUse own = TypeUse.of(converter).argumentOf(Converter.class, 0);
    TypeUse wire = TypeUse.of(converter).argumentOf(Converter.class, 1);
    if (own == null || wire == null || own.raw() != methodType(type).wrap().returnType()) {
      throw new ConfigException(
          "%s does not convert a %s".formatted(converter.getName(), type.getTypeName()));
    }
    Constructor<?> constructor = converter.getDeclaredConstructor();
    constructor.setAccessible(true);
    var instance = (Converter<Object, Object>) constructor.newInstance();
    return new Custom(wire, Conversion.of(instance::toWire, instance::fromWire, false));
  }

  /**
   * The start-up check sees the place of the wire type, and could not see a converter ignore it.
   */
  static void refuseLossOfPlace(Class<?> type, TypeUse wire) {
    boolean wireHasPlace = wire.all().anyMatch(each -> Places.isDeclaredIn(each.raw()));
    if (wireHasPlace && !Places.isDeclaredIn(type)) {
      throw new ConfigException(
          ("%s is converted to a type with unknown fields, and has no place for them. Give it an"
                  + " UnknownFields that the converter passes on, or take that out of the other type"
                  + " and mark it @DropUnknown")
              .formatted(type.getName()));
    }
  }

  /** Null if the type has no text. */
  static @Nullable Conversion keyAsText(JavaType key) {
    if (key instanceof EnumType symbols) {
      return Conversion.of(
          constant -> symbols.symbolOf(constant).name(),
          name -> {
            EnumType.Symbol symbol = symbols.symbol((String) name);
            if (symbol == null) {
              // Two such keys would both become the enum's default, and one entry would be lost.
              throw new Fault("a key of the map is no constant of " + symbols.simpleName());
            }
            return symbol.constant();
          },
          true);
    }
    if (!(key instanceof ScalarType scalar) || !scalar.kind().hasText()) {
      return null;
    }
    return Conversion.of(
        value -> scalar.kind().print(scalar.fit(value)),
        text -> {
          Object value = scalar.kind().parse((String) text);
          if (!scalar.kind().print(value).equals(text)) {
            throw new Fault(
                "a key of the map would be spelled differently when written back. Use String keys");
          }
          return value;
        },
        true);
  }
}
