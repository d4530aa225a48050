package dev.carryover.bind;

import dev.carryover.bind.classes.Access;
import dev.carryover.bind.classes.Member;
import dev.carryover.support.Names;
import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The annotations of Avro's reflect classes. They go by name, since core does not depend on Avro.
 */
final class AvroAnnotations {
  private static final String PACKAGE = "org.apache.avro.reflect.";

  /** Those that give a value another type than its class has. */
  private static final Set<String> UNHONOURED =
      Set.of("AvroSchema", "AvroEncode", "Stringable", "Union", "AvroTypeName");

  private AvroAnnotations() {}

  static Naming.Opinion opinionOn(Member member) {
    List<Annotation> all = member.annotations();
    return new Naming.Opinion(
        named("AvroName", all)
            .map(each -> (String) attribute(each, "value"))
            .findFirst()
            .orElse(null),
        aliases(all).map(each -> (String) attribute(each, "alias")).distinct().toList(),
        named("AvroIgnore", all).findAny().isPresent(),
        named("AvroDefault", all)
            .map(each -> (String) attribute(each, "value"))
            .findFirst()
            .orElse(null));
  }

  static List<String> aliasesOf(Class<?> type) {
    return aliases(List.of(type.getAnnotations()))
        .map(
            alias -> {
              // Avro's stand-in for no namespace has spaces in it.
              String space = (String) attribute(alias, "space");
              return (space.isEmpty() || space.contains(" ") ? "" : space + ".")
                  + attribute(alias, "alias");
            })
        .toList();
  }

  static boolean marksFallback(Field constant) {
    return named("AvroEnumDefault", List.of(constant.getAnnotations())).findAny().isPresent();
  }

  static void refuseUnhonoured(Class<?> type) {
    for (Annotation annotation : Access.annotations(Library.elementsOf(type))) {
      String name = annotation.annotationType().getName();
      if (name.startsWith(PACKAGE) && UNHONOURED.contains(Names.simple(name))) {
        throw Library.unhonoured(type, annotation);
      }
    }
  }

  private static Stream<Annotation> aliases(List<Annotation> all) {
    return Stream.concat(
        named("AvroAlias", all),
        named("AvroAliases", all)
            .flatMap(each -> Stream.of((Annotation[]) attribute(each, "value"))));
  }

  private static Stream<Annotation> named(String name, List<Annotation> all) {
    return all.stream().filter(each -> each.annotationType().getName().equals(PACKAGE + name));
  }

  private static Object attribute(Annotation annotation, String name) {
    try {
      return annotation.annotationType().getMethod(name).invoke(annotation);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }
}
