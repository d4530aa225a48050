package dev.carryover.bind.classes;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.carryover.Omit;
import dev.carryover.UnknownFields;
import java.lang.annotation.Annotation;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Chooses how to make an instance of a plain class. */
final class Creators {
  private record Candidate(Executable creator, List<Member> parameters) {}

  private Creators() {}

  /**
   * Takes the {@code @JsonCreator} if there is one. Otherwise it takes the constructor that sets
   * the most final fields, and among those the one with the fewest parameters. The last resort is a
   * constructor that takes a builder.
   */
  static Structure complete(Class<?> type, List<Member> found) throws IllegalAccessException {
    if (isInner(type)) {
      throw new ConfigException(type.getName() + " is an inner class. Make it static");
    }
    List<Member> members = found.stream().map(member -> withInitial(type, member)).toList();
    Candidate chosen = choose(type, members);
    Structure structure =
        chosen != null ? calling(type, members, chosen) : Builders.structure(type, members);
    if (structure == null) {
      throw unusable(type);
    }
    for (Member member : structure.members()) {
      if (member.setter() == null
          && !structure.parameters().contains(member)
          && member.annotation(Omit.class) == null) {
        throw incomplete(type, member.conventionalName());
      }
    }
    return structure;
  }

  /** Whether its constructors take an outer instance or the variables of a method. */
  private static boolean isInner(Class<?> type) {
    return (type.isMemberClass() && !Modifier.isStatic(type.getModifiers()))
        || Stream.of(type.getDeclaredFields())
            .anyMatch(field -> field.isSynthetic() && field.getName().matches("(this|val)\\$.*"));
  }

  /** A bean that has no blank instance to ask still has its fields' constants. */
  private static Member withInitial(Class<?> type, Member member) {
    return member.initial() != null
        ? member
        : Lineage.fields(type).stream()
            .filter(field -> field.getName().equals(member.name()))
            .filter(field -> field.getType() == member.getter().type().returnType())
            .findFirst()
            .map(field -> FieldIntrospector.constantInitial(type, field))
            .map(initial -> member.with(member.type(), List.of(), initial))
            .orElse(member);
  }

  private static @Nullable Candidate choose(Class<?> type, List<Member> members) {
    Set<String> finals =
        Lineage.fields(type).stream()
            .filter(field -> Modifier.isFinal(field.getModifiers()))
            .map(Field::getName)
            .collect(Collectors.toSet());
    Predicate<Member> needsCreator =
        member -> member.setter() == null || finals.contains(member.name());
    return Stream.<Executable>concat(
            Stream.of(type.getDeclaredMethods()).filter(Creators::isMarked),
            Stream.of(type.getDeclaredConstructors()))
        .filter(creator -> !creator.isSynthetic())
        .flatMap(creator -> Stream.ofNullable(match(creator, members)))
        .min(
            Comparator.comparing((Candidate each) -> !isMarked(each.creator))
                .thenComparing(each -> -each.parameters.stream().filter(needsCreator).count())
                .thenComparing(each -> each.parameters.size())
                .thenComparing(each -> each.creator.toString()))
        .orElse(null);
  }

  private static Structure calling(Class<?> type, List<Member> members, Candidate chosen)
      throws IllegalAccessException {
    List<Member> all = new ArrayList<>(members);
    List<Member> parameters = new ArrayList<>();
    for (Member member : chosen.parameters) {
      List<Annotation> own =
          List.of(chosen.creator.getParameters()[parameters.size()].getAnnotations());
      Member annotated =
          member.with(
              member.type().with(List.of(), Nullness.saysNullable(own)), own, member.initial());
      all.set(members.indexOf(member), annotated);
      parameters.add(annotated);
    }
    return new Structure(
        type, List.copyOf(all), Access.call(chosen.creator), List.copyOf(parameters));
  }

  static @Nullable Constructor<?> withoutParameters(Class<?> type) {
    return Stream.of(type.getDeclaredConstructors())
        .filter(each -> each.getParameterCount() == 0)
        .findFirst()
        .orElse(null);
  }

  static ConfigException incomplete(Class<?> type, String property) {
    return new ConfigException(
        "%s.%s cannot be both read and set. Complete it, or mark it @JsonIgnore"
            .formatted(type.getSimpleName(), property));
  }

  private static boolean isMarked(Executable creator) {
    JsonCreator mark = creator.getAnnotation(JsonCreator.class);
    return mark != null
        && mark.mode() != JsonCreator.Mode.DISABLED
        && mark.mode() != JsonCreator.Mode.DELEGATING;
  }

  /** Parameters pair with members by name alone, since two of one type could be swapped. */
  private static @Nullable Candidate match(Executable creator, List<Member> members) {
    Map<Type, TypeUse> inherited = TypeUse.of(creator.getDeclaringClass()).variables();
    List<Member> parameters = new ArrayList<>();
    for (Parameter parameter : creator.getParameters()) {
      JsonProperty given = parameter.getAnnotation(JsonProperty.class);
      String inJson = given == null ? null : given.value();
      String inSource =
          parameter.isNamePresent()
              ? parameter.getName()
              : ClassFile.of(creator.getDeclaringClass()).parameterName(creator, parameters.size());
      Optional<Member> match =
          members.stream()
              .filter(member -> !parameters.contains(member))
              .filter(
                  member ->
                      parameter.getType().isAssignableFrom(member.getter().type().returnType())
                          || parameter.getType() == member.type().substitute(inherited).raw())
              .filter(
                  member ->
                      member.isPlace()
                          ? parameter.getType() == UnknownFields.class
                          : member.conventionalName().equals(inJson)
                              || member.name().equals(inSource))
              .min(Comparator.comparing(member -> !member.conventionalName().equals(inJson)));
      if (match.isEmpty()) {
        return null;
      }
      parameters.add(match.get());
    }
    return new Candidate(creator, parameters);
  }

  private static ConfigException unusable(Class<?> type) {
    return new ConfigException(
        ("Cannot make a %s. It needs a constructor that takes nothing, or one whose parameters have"
                + " the names and types of its fields. The compiler keeps those names with -g or"
                + " -parameters. For a class that you cannot change, write a Converter")
            .formatted(type.getName()));
  }
}
