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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
   * the most final fields, and among those the one with the fewest parameters.
   */
  static Structure complete(Class<?> type, List<Member> members) throws IllegalAccessException {
    if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
      throw new ConfigException(type.getName() + " is an inner class. Make it static");
    }
    List<Executable> marked =
        Stream.concat(
                Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
            .filter(Creators::isMarked)
            .map(Executable.class::cast)
            .toList();
    Set<String> finals =
        Lineage.fields(type).stream()
            .filter(field -> Modifier.isFinal(field.getModifiers()))
            .map(Field::getName)
            .collect(Collectors.toSet());
    Candidate chosen =
        Stream.concat(marked.stream(), Stream.of(type.getDeclaredConstructors()))
            .filter(creator -> !creator.isSynthetic())
            .flatMap(creator -> Stream.ofNullable(match(creator, members)))
            .min(
                Comparator.comparing((Candidate each) -> !marked.contains(each.creator))
                    .thenComparing(
                        each ->
                            -each.parameters.stream()
                                .filter(
                                    member ->
                                        member.setter() == null || finals.contains(member.name()))
                                .count())
                    .thenComparing(each -> each.parameters.size())
                    .thenComparing(each -> each.creator.toString()))
            .orElseThrow(() -> unusable(type));

    List<Member> all = new ArrayList<>(members);
    List<Member> parameters = new ArrayList<>();
    for (Member member : chosen.parameters) {
      Parameter parameter = chosen.creator.getParameters()[parameters.size()];
      Member annotated = withAnnotationsOf(parameter, member);
      all.set(members.indexOf(member), annotated);
      parameters.add(annotated);
    }
    for (Member member : all) {
      if (member.setter() == null
          && !parameters.contains(member)
          && member.annotation(Omit.class) == null) {
        throw incomplete(type, member.conventionalName());
      }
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
                      parameter.getType().isAssignableFrom(member.getter().type().returnType()))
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

  private static Member withAnnotationsOf(Parameter parameter, Member member) {
    List<Annotation> own = List.of(parameter.getAnnotations());
    return new Member(
        member.name(),
        member.conventionalName(),
        member.role(),
        member.type().with(List.of(), Nullness.saysNullable(own)),
        Stream.concat(member.annotations().stream(), own.stream()).toList(),
        member.getter(),
        member.setter(),
        member.initial());
  }

  private static ConfigException unusable(Class<?> type) {
    return new ConfigException(
        ("Cannot make a %s. It needs a constructor that takes nothing, or one whose parameters have"
                + " the names and types of its fields. The compiler keeps those names with -g or"
                + " -parameters. For a class that you cannot change, write a Converter")
            .formatted(type.getName()));
  }
}
