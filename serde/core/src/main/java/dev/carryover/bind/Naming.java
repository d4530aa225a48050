package dev.carryover.bind;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.carryover.Alias;
import dev.carryover.CarryoverConfig;
import dev.carryover.Default;
import dev.carryover.Omit;
import dev.carryover.SchemaName;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.support.FieldName;
import java.lang.reflect.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Decides what types, members and constants are called in a schema, and which members are left out.
 *
 * <p>Carryover's annotations count in every format. Jackson's and Avro's count in their own. In
 * another format it is unclear whether they were meant for it: {@code @JsonIgnore} may hide a
 * password from everyone, or a field from a web page alone. So there they are refused, until one of
 * ours says.
 */
public final class Naming {
  /** What one library's annotations say about a member. */
  record Opinion(
      @Nullable String name, List<String> aliases, boolean omits, @Nullable String defaultText) {
    static final Opinion NONE = new Opinion(null, List.of(), false, null);
  }

  record Decision(
      String name, List<String> aliases, @Nullable String defaultText, boolean isInlined) {}

  private Naming() {}

  /** The full name of a class in a schema, without any type arguments. */
  public static String of(Class<?> type) {
    SchemaName given = type.getAnnotation(SchemaName.class);
    if (given != null) {
      return given.value();
    }
    String space = type.getPackageName();
    return space.isEmpty() ? type.getSimpleName() : space + "." + type.getSimpleName();
  }

  public static List<String> aliases(Class<?> type, Library library) {
    return Stream.concat(
            aliasesIn(type.getAnnotation(Alias.class)), library.aliasesOf(type).stream())
        .distinct()
        .toList();
  }

  /** Whether no format writes the member, since those that would are refused. */
  public static boolean isLeftOut(Class<?> owner, Member member) {
    return isOmitted(member)
        || (member.annotation(SchemaName.class) == null
            && Stream.of(Library.values()).anyMatch(each -> each.opinionOn(owner, member).omits));
  }

  /** Every name that the member has in any format. */
  public static FieldName everyName(Class<?> owner, Member member) {
    Set<String> names = new LinkedHashSet<>();
    SchemaName given = member.annotation(SchemaName.class);
    names.add(given == null ? member.conventionalName() : given.value());
    aliasesIn(member.annotation(Alias.class)).forEach(names::add);
    for (Library library : Library.values()) {
      Opinion opinion = library.opinionOn(owner, member);
      Stream.ofNullable(opinion.name).forEach(names::add);
      names.addAll(opinion.aliases);
    }
    names.remove(member.name());
    return new FieldName(member.name(), List.copyOf(names));
  }

  /** Null if the member is left out. */
  static @Nullable Decision of(Structure structure, Member member, Library library) {
    Class<?> owner = structure.type();
    SchemaName given = member.annotation(SchemaName.class);
    Opinion own = library.opinionOn(owner, member);
    if (isOmitted(member) || own.omits) {
      return null;
    }
    String name =
        given != null
            ? given.value()
            : Objects.requireNonNullElse(own.name, member.conventionalName());
    for (Library other : Library.values()) {
      Opinion opinion =
          other == library || given != null ? Opinion.NONE : other.opinionOn(owner, member);
      // A name from the format's own library shows that its author has thought of both.
      if (opinion.omits
          || (opinion.name != null && !opinion.name.equals(name) && own.name == null)) {
        throw unclear(owner.getSimpleName() + "." + member.name(), name, other, opinion);
      }
    }
    Set<String> aliases = new LinkedHashSet<>();
    aliasesIn(member.annotation(Alias.class)).forEach(aliases::add);
    aliases.addAll(own.aliases);
    // Stored records may have this field under its Java name. The alias lets them open, unless
    // @AvroName gives that name to another member.
    if (library == Library.AVRO
        && owner.isRecord()
        && own.name != null
        && structure.members().stream()
            .noneMatch(each -> member.name().equals(library.opinionOn(owner, each).name))) {
      aliases.add(member.name());
    }
    aliases.remove(name);
    Default byDefault = member.annotation(Default.class);
    return new Decision(
        name,
        List.copyOf(aliases),
        byDefault != null ? byDefault.value() : own.defaultText,
        library == Library.JACKSON && member.annotation(JsonAnyGetter.class) != null);
  }

  static String of(Enum<?> constant, Field field, Library library) {
    String where = field.getDeclaringClass().getSimpleName() + "." + constant.name();
    if (Stream.of(Alias.class, Default.class, Omit.class).anyMatch(field::isAnnotationPresent)) {
      throw new ConfigException(where + ": an enum constant takes only @SchemaName and @Tag");
    }
    SchemaName given = field.getAnnotation(SchemaName.class);
    if (given != null) {
      return given.value();
    }
    if (library == Library.JACKSON) {
      return JacksonAnnotations.nameOf(constant, field);
    }
    JsonProperty inJson = field.getAnnotation(JsonProperty.class);
    if (inJson != null && !inJson.value().isEmpty() && !inJson.value().equals(constant.name())) {
      throw unclear(
          where,
          constant.name(),
          Library.JACKSON,
          new Opinion(inJson.value(), List.of(), false, null));
    }
    return constant.name();
  }

  private static boolean isOmitted(Member member) {
    return member.role() == Member.Role.OTHER_STATE || member.annotation(Omit.class) != null;
  }

  private static Stream<String> aliasesIn(@Nullable Alias alias) {
    return alias == null ? Stream.empty() : Stream.of(alias.value());
  }

  private static ConfigException unclear(
      String where, String name, Library other, Opinion opinion) {
    String remedy =
        opinion.omits
            ? "Add @Omit to leave it out in every format, or @SchemaName(\"%s\") to write it here"
                .formatted(name)
            : "Add @SchemaName(\"%s\") or @SchemaName(\"%s\") to say which name is meant"
                .formatted(name, opinion.name);
    return new ConfigException(
        "%s is %s by an annotation of %s's, which counts only with %s=%s. %s"
            .formatted(
                where,
                opinion.omits ? "left out" : "renamed",
                other == Library.JACKSON ? "Jackson" : "Avro",
                CarryoverConfig.FORMAT,
                other == Library.JACKSON ? "json" : "avro",
                remedy));
  }
}
