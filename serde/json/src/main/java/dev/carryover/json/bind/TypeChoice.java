package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.bind.DeclaredType;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.Library;
import dev.carryover.bind.Naming;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.UnionType;
import dev.carryover.json.schema.Alternatives.Alternative;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Decoder;
import dev.carryover.support.Fault;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the type to read a body into. The schema's title decides for all its bodies. Where the
 * schema is a union of event types, the alternative that each body is of does.
 */
final class TypeChoice {
  /**
   * A type to read into.
   *
   * @param name what the writer calls the type, which a fallback stands for
   * @param typeNames the names of the alternatives that the outline is of
   */
  record Target(
      JavaType type,
      JsonCodec codec,
      SchemaOutline outline,
      @Nullable String name,
      List<String> typeNames) {}

  private final JsonSchema writer;
  private final Decoder.Options options;
  private final @Nullable JavaType wanted;

  /** Null if it depends on the body. */
  final @Nullable Target always;

  /** Lacks the alternatives that have no type. */
  private final Map<Alternative, Target> byAlternative = new IdentityHashMap<>();

  /** For a body of an unknown type, unless one alternative stands out. */
  private final @Nullable Target unknown;

  /** For each alternative of no known type, the classes that its names do not rule out. */
  private final Map<Alternative, List<ObjectType>> suspects = new IdentityHashMap<>();

  TypeChoice(JsonSchema writer, Decoder.Options options) {
    this.writer = writer;
    this.options = options;
    this.wanted = options.type() == null ? null : typeOf(options.type());
    String title = writer.typeName();
    Optional<JavaType> titled = Optional.ofNullable(title).flatMap(this::named);
    JavaType other = otherType();
    this.unknown = other == null ? null : target(other, title);
    if (titled.isPresent() || isForEverySchema()) {
      this.always = target(titled.orElseGet(() -> Objects.requireNonNull(wanted)), title);
      return;
    }
    List<Alternative> alternatives = writer.alternatives().all();
    for (Alternative each : alternatives) {
      each.names().stream()
          .flatMap(name -> named(name).stream())
          .findFirst()
          .ifPresent(type -> byAlternative.put(each, target(type, title)));
    }
    boolean knowsNone = byAlternative.isEmpty();
    if (knowsNone && !(wanted instanceof UnionType)) {
      this.always = forOtherNames();
      return;
    }
    if (knowsNone && other == null) {
      throw lacking(title != null ? List.of(title) : alternatives.get(0).names());
    }
    findSuspects(alternatives);
    boolean isCertain = suspects.values().stream().allMatch(List::isEmpty);
    // The alternatives of a titled record are only its variants.
    if (knowsNone && title != null && (alternatives.size() == 1 || writer.hasOwnProperties())) {
      this.always = isCertain ? unknown : null;
      return;
    }
    for (Alternative each : alternatives) {
      if (other != null && !each.names().isEmpty() && !byAlternative.containsKey(each)) {
        byAlternative.put(each, target(other, each.names().get(0)));
      }
    }
    this.always =
        alternatives.size() == 1 && isCertain ? byAlternative.get(alternatives.get(0)) : null;
  }

  /**
   * A title of its own shows that an alternative is of another type, and so does a constant where
   * constants name known types. Any other name rules out only the classes that are found elsewhere.
   */
  private void findSuspects(List<Alternative> alternatives) {
    boolean constantsAreNames =
        byAlternative.keySet().stream()
            .anyMatch(each -> each.constant().flatMap(this::named).isPresent());
    List<JavaType> found = byAlternative.values().stream().map(Target::type).toList();
    for (Alternative each : alternatives) {
      boolean isOfAnotherType =
          !each.ownTitles().stream().allMatch(this::namesWholeType)
              || (constantsAreNames && each.constant().isPresent());
      if (!byAlternative.containsKey(each) && !isOfAnotherType) {
        suspects.put(
            each,
            objects().filter(type -> each.names().isEmpty() || !found.contains(type)).toList());
      }
    }
  }

  private boolean namesWholeType(String title) {
    return wanted instanceof DeclaredType declared
        && JsonSchema.essence(title).equals(JsonSchema.essence(declared.simpleName()));
  }

  private boolean isForEverySchema() {
    return wanted != null && !(wanted instanceof ObjectType) && !(wanted instanceof UnionType);
  }

  /** What an event of an unknown type is read into, if there is such a type. */
  private @Nullable JavaType otherType() {
    if (wanted == null) {
      return typeOf(JsonNode.class);
    }
    return wanted instanceof UnionType
        ? objects().filter(ObjectType::isFallback).findFirst().orElse(null)
        : null;
  }

  /** For a tree or a single class, when the schema has none of its names. */
  private Target forOtherNames() {
    if (wanted instanceof ObjectType object && writer.typeName() != null) {
      throw new Fault(
          "the schema's title is \"%s\", and the type to read into is %s. If they are the same, say so with @SchemaName or @Alias"
              .formatted(writer.typeName(), object.simpleName()));
    }
    return wanted == null ? Objects.requireNonNull(unknown) : target(wanted, null);
  }

  private Stream<ObjectType> objects() {
    return Stream.ofNullable(wanted)
        .flatMap(type -> UnionType.alternativesOf(type).stream())
        .filter(ObjectType.class::isInstance)
        .map(ObjectType.class::cast);
  }

  private Optional<JavaType> named(String name) {
    String essence = JsonSchema.essence(name);
    if (wanted != null) {
      return objects()
          .filter(object -> object == wanted || !object.isFallback())
          .filter(object -> JsonCodecs.of(object).essences.contains(essence))
          .map(JavaType.class::cast)
          .findFirst();
    }
    // The other listed classes may be for other formats, so only their names are looked at.
    return options.candidates().apply(name).stream()
        .flatMap(type -> UnionType.classesOf(type).stream())
        .filter(JavaTypes::isApplicationClass)
        .filter(
            type ->
                Stream.concat(
                        Stream.of(Naming.of(type)), Naming.aliases(type, Library.JACKSON).stream())
                    .anyMatch(own -> JsonSchema.essence(own).equals(essence)))
        .findFirst()
        .map(this::typeOf);
  }

  private JavaType typeOf(Class<?> type) {
    return options.types().of(type, JsonCodecs.DIALECT);
  }

  private Target target(JavaType type, @Nullable String name) {
    JsonCodec codec = JsonCodecs.ofWhole(type);
    if (codec instanceof JsonObjectCodec object) {
      return new Target(
          type,
          codec,
          object.outlineIn(writer, name),
          object.isFallback ? name : null,
          object.namesAs(name));
    }
    return new Target(type, codec, writer.outline(), null, List.of());
  }

  /** All that a body may be read into. */
  List<Target> targets() {
    return always != null
        ? List.of(always)
        : Stream.concat(byAlternative.values().stream(), Stream.ofNullable(unknown))
            .distinct()
            .toList();
  }

  Target choose(IndexedDocument document) {
    List<Alternative> matched = writer.alternatives().of(document);
    List<@Nullable Target> found =
        matched.stream().<@Nullable Target>map(byAlternative::get).distinct().toList();
    Target only = found.size() == 1 ? found.get(0) : null;
    if (only != null && isKnown(only)) {
      return only;
    }
    List<String> names = matched.stream().flatMap(each -> each.names().stream().limit(1)).toList();
    if (found.stream().anyMatch(this::isKnown)) {
      throw new Fault(
          "the value fits several of the schema's alternatives: %s. Give each a property with a const"
              .formatted(names));
    }
    if (unknown == null) {
      throw matched.isEmpty() ? fitsNone() : lacking(names);
    }
    Stream<ObjectType> possible =
        matched.isEmpty()
            ? objects()
            : matched.stream().flatMap(each -> suspects.getOrDefault(each, List.of()).stream());
    Optional<ObjectType> alike = possible.filter(type -> looksLike(type, document)).findFirst();
    if (alike.isPresent()) {
      throw matched.isEmpty() ? fitsNone() : unnamed(alike.get());
    }
    return only != null ? only : unknown;
  }

  private boolean isKnown(@Nullable Target target) {
    return target != null && (unknown == null || !target.codec.equals(unknown.codec));
  }

  /** Whether the body has one of the type's members, and all that must not be missing. */
  private boolean looksLike(ObjectType type, IndexedDocument document) {
    if (type.isFallback() || document.kind(IndexedDocument.ROOT) != JsonNodeType.OBJECT) {
      return false;
    }
    JsonObjectCodec codec = JsonCodecs.of(type);
    var names = codec.tableFor(SchemaOutline.ANY).find(document, IndexedDocument.ROOT).names;
    return Stream.of(names).anyMatch(Objects::nonNull)
        && codec.properties().stream()
            .allMatch(each -> names[each.index()] != null || each.absent() != null);
  }

  private static Fault fitsNone() {
    return new Fault("the value is of none of the schema's alternatives, so its type is unclear");
  }

  private static Fault unnamed(ObjectType alike) {
    return new Fault(
        "the value has the members of %s, and the schema has no title for this type of event alone. Give each type an alternative with a title, or its class an @Alias"
            .formatted(alike.simpleName()));
  }

  private Fault lacking(List<String> names) {
    String type = wanted instanceof DeclaredType declared ? declared.simpleName() : "the serde";
    return new Fault(
        names.isEmpty()
            ? "the schema has no title by which to choose a type of " + type
            : "%s has no type for the schema's title \"%s\"".formatted(type, names.get(0)));
  }
}
