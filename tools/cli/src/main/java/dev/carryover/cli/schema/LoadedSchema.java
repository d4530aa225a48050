package dev.carryover.cli.schema;

import dev.carryover.cli.console.Failure;
import dev.carryover.registry.SchemaRegistry;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.SchemaVersion;
import dev.carryover.registry.internal.Contexts;
import dev.carryover.spi.Format;
import dev.carryover.spi.ParsedSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A schema with all that it refers to.
 *
 * @param name what the user calls it: a path, or subject:version
 * @param text for a file, its references name no real version; {@link #register} makes them do so
 * @param version null for a file
 */
public record LoadedSchema(
    String name,
    SchemaText text,
    Map<String, SchemaText> referenced,
    @Nullable SchemaVersion version) {

  public static LoadedSchema of(SchemaRegistry registry, SchemaVersion version) {
    return new LoadedSchema(
        SchemaNames.of(version), version.schema(), registry.referenced(version.schema()), version);
  }

  /** The registry's name for its format. */
  public String type() {
    return text.type();
  }

  public Format format() {
    for (Format format : ServiceLoader.load(Format.class)) {
      if (format.schemaType().equals(type())) {
        return format;
      }
    }
    throw unknownType();
  }

  public Failure unknownType() {
    return new Failure("%s is of the unknown schema type %s".formatted(name, type()));
  }

  public SchemaRules.Source source() {
    return new SchemaRules.Source(text.text(), referenced);
  }

  /** Parses it anew. */
  public ParsedSchema parsed() {
    return format().parse(text, referenced, null);
  }

  /** Registers the files that it imports, each under its path as the serdes do, and then itself. */
  public SchemaVersion register(SchemaRegistry registry, String subject) {
    BiFunction<String, SchemaText, Optional<SchemaVersion>> add =
        (under, schema) -> {
          registry.register(under, schema);
          return registry.lookup(under, schema);
        };
    return linked(Contexts.of(subject), add)
        .flatMap(whole -> add.apply(subject, whole))
        .orElseThrow(() -> new Failure("The registry lacks a schema that it just took"));
  }

  /** The subject's version with this content and these imports. Nothing is registered. */
  public Optional<SchemaVersion> lookup(SchemaRegistry registry, String subject) {
    return linked(Contexts.of(subject), registry::lookup)
        .flatMap(whole -> registry.lookup(subject, whole));
  }

  /**
   * The text with references to real versions in the context; empty if {@code locate} has none for
   * an import.
   */
  public Optional<SchemaText> linked(
      String context, BiFunction<String, SchemaText, Optional<SchemaVersion>> locate) {
    if (version != null && Contexts.of(version.subject()).equals(context)) {
      return Optional.of(text);
    }
    return link(
        text,
        (subject, file) -> locate.apply(context + Contexts.bare(subject), file),
        new HashMap<>(),
        new HashSet<>());
  }

  private Optional<SchemaText> link(
      SchemaText schema,
      BiFunction<String, SchemaText, Optional<SchemaVersion>> locate,
      Map<String, SchemaVersion> located,
      Set<String> entered) {
    List<Reference> references = new ArrayList<>();
    for (Reference reference : schema.references()) {
      String path = reference.name();
      SchemaVersion target = located.get(path);
      if (target == null) {
        if (!entered.add(path)) {
          throw new Failure(
              "%s leads back to itself, which a registry cannot hold".formatted(path));
        }
        target =
            Optional.ofNullable(referenced.get(path))
                .flatMap(file -> link(file, locate, located, entered))
                .flatMap(file -> locate.apply(reference.subject(), file))
                .orElse(null);
        if (target == null) {
          return Optional.empty();
        }
        located.put(path, target);
      }
      references.add(new Reference(path, target.subject(), target.version()));
    }
    return Optional.of(new SchemaText(schema.type(), schema.text(), references));
  }
}
