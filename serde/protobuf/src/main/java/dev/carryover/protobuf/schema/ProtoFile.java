package dev.carryover.protobuf.schema;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.DescriptorProtos.FeatureSet;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.schema.ProtoPrinter.Style;
import dev.carryover.protobuf.wire.ProtoExtensions;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaText.Reference;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.spi.Provenance;
import dev.carryover.support.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A linked file, and the text under which a registry has it or will have it. */
public final class ProtoFile {
  /** So that a {@code DynamicMessage} goes out under the text and id that it came with. */
  private static final Cache<FileDescriptor, ProtoFile> BY_DESCRIPTOR =
      Caffeine.newBuilder().weakKeys().weakValues().executor(Runnable::run).build();

  private record Source(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {}

  /**
   * So that serdes which read the same schema share its descriptors, and all that is cached by
   * them.
   */
  private static final Cache<Source, ProtoFile> BY_SOURCE =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  public final FileDescriptor descriptor;
  final List<ProtoFile> imports;
  final @Nullable Provenance provenance;

  /** The references that are known: all of them, unless the file is reprinted. */
  final List<Reference> references;

  /** Null if the text is printed from the descriptor. */
  private final @Nullable SchemaText given;

  private final Map<Descriptor, ProtoSchema> schemas = new ConcurrentHashMap<>();
  private final ProtoSchema whole = new ProtoSchema(this, null);
  private volatile @Nullable SchemaText printed;

  /** The file that this one was parsed for, directly or as an import. Set before it is shared. */
  private ProtoFile root = this;

  private ProtoFile(
      FileDescriptor descriptor,
      List<Reference> references,
      @Nullable SchemaText given,
      @Nullable Provenance provenance) {
    this.descriptor = descriptor;
    this.imports = descriptor.getDependencies().stream().map(ProtoFile::of).toList();
    this.references = references;
    this.given = given;
    this.provenance = provenance;
  }

  static ProtoFile of(FileDescriptor descriptor) {
    return of(descriptor, List.of());
  }

  static ProtoFile of(FileDescriptor descriptor, List<Reference> references) {
    ProtoFile known = BY_DESCRIPTOR.getIfPresent(descriptor);
    if (known != null) {
      return known;
    }
    ProtoFile made = new ProtoFile(descriptor, references, null, null);
    return Objects.requireNonNullElse(BY_DESCRIPTOR.asMap().putIfAbsent(descriptor, made), made);
  }

  /** Parses and links a file, or throws {@link IllegalArgumentException} or a like exception. */
  public static ProtoFile parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    return BY_SOURCE.get(new Source(text, referenced, provenance), ProtoFile::parse);
  }

  private static ProtoFile parse(Source source) {
    SchemaLimits.checkSize(source.text.text(), source.referenced);
    Map<String, Optional<ProtoFile>> imported = new HashMap<>();
    ProtoFile file = parse("default", source.text, source.referenced, source.provenance, imported);
    imported.values().forEach(each -> each.orElseThrow().root = file);
    SchemaLimits.checkDepth(
        ProtoDescriptors.messages(file.descriptor).toList(), ProtoFile::messagesIn);
    return file;
  }

  private static List<Descriptor> messagesIn(Descriptor message) {
    message.getOneofs().forEach(oneof -> SchemaLimits.checkAlternatives(oneof.getFieldCount()));
    return ProtoFields.of(message).stream()
        .map(ProtoFields::valueOf)
        .filter(ProtoFields::isMessage)
        .map(FieldDescriptor::getMessageType)
        .toList();
  }

  private static ProtoFile parse(
      String name,
      SchemaText text,
      Map<String, SchemaText> referenced,
      @Nullable Provenance provenance,
      Map<String, Optional<ProtoFile>> parsed) {
    FileDescriptorProto proto = ProtoTextParser.parse(name, text.text());
    List<FileDescriptor> imports =
        proto.getDependencyList().stream().map(path -> imported(path, referenced, parsed)).toList();
    ProtoFile file =
        new ProtoFile(ProtoDescriptors.link(proto, imports), text.references(), text, provenance);
    BY_DESCRIPTOR.put(file.descriptor, file);
    return file;
  }

  private static FileDescriptor imported(
      String path, Map<String, SchemaText> referenced, Map<String, Optional<ProtoFile>> parsed) {
    FileDescriptor compiled = BuiltInFiles.compiled(path);
    if (compiled != null) {
      return compiled;
    }
    Optional<ProtoFile> known = parsed.putIfAbsent(path, Optional.empty());
    if (known != null) {
      return known.orElseThrow(() -> new IllegalArgumentException(path + " imports itself"))
          .descriptor;
    }
    SchemaText text = referenced.containsKey(path) ? referenced.get(path) : BuiltInFiles.text(path);
    if (text == null) {
      throw new IllegalArgumentException(
          "it imports " + path + ", and has no reference of that name");
    }
    ProtoFile file = parse(path, text, referenced, null, parsed);
    parsed.put(path, Optional.of(file));
    return file.descriptor;
  }

  /** The file as core sees it before a record's indexes have picked a message. */
  public ProtoSchema whole() {
    return whole;
  }

  /** The schema that a record's frame named, for a message of this file within that record. */
  public ProtoSchema root() {
    return root.whole;
  }

  /** The message of that full name, in this file or in one that it imports at any depth. */
  public Descriptor findWithImports(String fullName) {
    List<FileDescriptor> files = new ArrayList<>(List.of(descriptor));
    for (int i = 0; i < files.size(); i++) {
      files.get(i).getDependencies().stream()
          .filter(each -> !files.contains(each))
          .forEachOrdered(files::add);
    }
    return files.stream()
        .flatMap(ProtoDescriptors::messages)
        .filter(message -> message.getFullName().equals(fullName))
        .findFirst()
        .orElseThrow();
  }

  public ProtoSchema schemaOf(Descriptor message) {
    return schemas.computeIfAbsent(message, unused -> new ProtoSchema(this, message));
  }

  /** The message of that full name or, failing that, the only one of that simple name. */
  public @Nullable Descriptor find(String name) {
    List<Descriptor> alike =
        ProtoDescriptors.messages(descriptor)
            .filter(type -> type.getName().equals(Names.simple(name)))
            .toList();
    return alike.size() == 1
        ? alike.get(0)
        : alike.stream().filter(type -> type.getFullName().equals(name)).findFirst().orElse(null);
  }

  boolean isReprinted() {
    return given == null;
  }

  SchemaText text() {
    SchemaText text = given != null ? given : printed;
    if (text == null) {

      text =
          new SchemaText(
              ProtobufRules.TYPE,
              ProtoPrinter.print(
                  ProtoDescriptors.implicitLast(ProtoDescriptors.qualified(descriptor)),
                  descriptor,
                  Style.PLAIN),
              references);
      printed = text;
    }
    return text;
  }

  /** The text that Confluent's serializer registers for the application's own descriptor. */
  SchemaText confluentText() {
    SchemaText ours = text();
    // Confluent 8.3's serializer registers a group as a message and an edition as proto2, which
    // changes their meaning.
    boolean hasGroups =
        Stream.concat(
                ProtoExtensions.declaredIn(descriptor),
                ProtoDescriptors.messages(descriptor)
                    .flatMap(message -> message.getFields().stream()))
            .anyMatch(field -> field.getType() == FieldDescriptor.Type.GROUP);
    if (ProtoDescriptors.isLinkedHere(descriptor)
        || hasGroups
        || descriptor.toProto().hasEdition()) {
      return ours;
    }
    String text = ProtoPrinter.print(descriptor.toProto(), descriptor, Style.CONFLUENT);
    return new SchemaText(ProtobufRules.TYPE, text, references);
  }

  /** What the file and its imports say about messages: no options, order or spelling. */
  String outline() {
    Map<String, String> byPath = new TreeMap<>();
    imports.forEach(file -> file.outline(byPath));
    return outline(descriptor) + byPath;
  }

  private void outline(Map<String, String> byPath) {
    String path = descriptor.getName();
    if (!BuiltInFiles.has(path) && !byPath.containsKey(path)) {
      byPath.put(path, outline(descriptor));
      imports.forEach(file -> file.outline(byPath));
    }
  }

  private static String outline(FileDescriptor file) {
    var proto =
        ProtoDescriptors.qualified(
            file,
            (field, out) -> {
              if (out.hasDefaultValue() && field.getDefaultValue() instanceof Number number) {
                out.setDefaultValue(number.toString());
              }
            });

    return ProtoPrinter.print(
        ProtoDescriptors.without(ProtoDescriptors.implicitLast(proto), ProtoFile::isCosmetic),
        file,
        Style.SORTED);
  }

  /** Whether this part of a descriptor has no bearing on any message's bytes. */
  private static boolean isCosmetic(FieldDescriptor part) {
    if (part.getContainingType() == FeatureSet.getDescriptor()) {
      return !Features.OF_EDITIONS.hasField(part);
    }
    return part.getContainingType().getName().endsWith("Options")
        ? !Set.of("map_entry", "features").contains(part.getName())
        : Set.of("json_name", "visibility", "option_dependency").contains(part.getName());
  }
}
