package dev.carryover.protobuf.schema;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.SchemaView;
import dev.carryover.spi.Format;
import dev.carryover.spi.Formats;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.DoesNotFitSchemaException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One message of a file, or the whole file. */
public final class ProtoSchema implements ParsedSchema {
  /** Found by name, since the format depends on this package. All its instances are equal. */
  public static final Format FORMAT = Formats.named("protobuf");

  public final ProtoFile file;
  private final @Nullable Descriptor message;
  private final byte[] indexes;

  /** Set by whoever makes the schema, before it is shared. */
  public GuessedNumbers guesses = GuessedNumbers.NONE;

  // Most writers are read into one class. A race only looks it up again.
  private @Nullable ProtoSchema stoodFor;

  private final BoundedCache<String, ProtoSchema> byName = new BoundedCache<>();

  ProtoSchema(ProtoFile file, @Nullable Descriptor message) {
    this.file = file;
    this.message = message;
    this.indexes = message == null ? new byte[0] : MessageIndexes.of(message, !file.isReprinted());
  }

  public static ProtoSchema of(Descriptor message) {
    return ProtoFile.of(message.getFile()).schemaOf(message);
  }

  public Descriptor message() {
    return requireNonNull(message);
  }

  /** This file's message for a value of that type. */
  public ProtoSchema forType(Descriptor type) {
    ProtoSchema known = byName.find(type.getFullName());
    return known != null ? known : byName.put(type.getFullName(), find(type));
  }

  private ProtoSchema find(Descriptor type) {
    Descriptor found = file.find(type.getFullName());
    if (found == null) {
      throw new DoesNotFitSchemaException("the schema has no message " + type.getName());
    }
    return file.schemaOf(found);
  }

  /** Whether a body of the other schema, and its frame, mean the same under this one. */
  public boolean canStandFor(ProtoSchema other) {
    if (other == this || other == stoodFor) {
      return true;
    }
    boolean can =
        Arrays.equals(indexes, other.indexes)
            && SameEncoding.holds(other.message(), message(), false);
    if (can && stoodFor == null) {
      stoodFor = other;
    }
    return can;
  }

  /** The message's place in the file, as the frame has it. Not to be changed. */
  public byte[] indexes() {
    return indexes;
  }

  @Override
  public Format format() {
    return FORMAT;
  }

  @Override
  public SchemaView view() {
    return ProtoSchemaView.of(file.descriptor);
  }

  @Override
  public SchemaText text() {
    return file.text();
  }

  @Override
  public SchemaText confluentText() {
    return file.confluentText();
  }

  /** A map's entry type takes an index among nested messages only in a text that spells it out. */
  @Override
  public @Nullable ProtoSchema respelledAs(Supplier<ParsedSchema> stored) {
    if (message == null || message.getContainingType() == null) {
      return null;
    }
    ProtoSchema same = ((ProtoSchema) stored.get()).forType(message);
    return Arrays.equals(indexes, same.indexes) ? null : same;
  }

  @Override
  public @Nullable String typeName() {
    return message != null
        ? message.getFullName()
        : ProtoDescriptors.messages(file.descriptor)
            .findFirst()
            .map(Descriptor::getFullName)
            .orElse(null);
  }

  @Override
  public @Nullable Provenance provenance() {
    return file.provenance;
  }

  @Override
  public @Nullable String misreadBy(Supplier<@Nullable ParsedSchema> latest) {
    if (guesses.equals(GuessedNumbers.NONE) || !(latest.get() instanceof ProtoSchema inUse)) {
      return null;
    }
    Descriptor theirs = inUse.file.find(message().getFullName());
    return theirs == null ? null : guesses.contradicted(message(), theirs);
  }

  @Override
  public boolean declares(@Nullable String typeName) {
    return typeName != null && file.find(typeName) != null;
  }

  @Override
  public Map<String, ParsedSchema> imports() {
    Map<String, ParsedSchema> missing = new LinkedHashMap<>();
    file.imports.forEach(imported -> missing.put(imported.descriptor.getName(), imported.whole()));
    file.references.forEach(reference -> missing.remove(reference.name()));
    missing.keySet().removeIf(BuiltInFiles::has);
    return missing;
  }

  /** A merged file and an imported one have references too, but no provenance. */
  @Override
  public Map<String, SchemaText> referenced() {
    Map<String, SchemaText> referenced = new HashMap<>();
    addImports(file, referenced);
    return referenced;
  }

  private static void addImports(ProtoFile from, Map<String, SchemaText> referenced) {
    for (ProtoFile imported : from.imports) {
      if (!imported.isReprinted()
          && referenced.putIfAbsent(imported.descriptor.getName(), imported.text()) == null) {
        addImports(imported, referenced);
      }
    }
  }

  @Override
  public boolean isReprinted() {
    return file.isReprinted();
  }

  @Override
  public boolean isReprintOf(ParsedSchema registered) {
    return registered instanceof ProtoSchema other && file.outline().equals(other.file.outline());
  }
}
