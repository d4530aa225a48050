package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.protobuf.message.UndeclaredFields.Place;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.NumericTypes;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Provenance;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the writers' types that this JVM has read into each message class, to name the unknown
 * fields of a message that does not say who wrote it.
 *
 * <p>Take a service that adds an item of a version 3 order to a version 1 order. The item has an
 * unknown field 9, and nothing on a generated class can say where it came from. Version 3's {@code
 * Item} is found here, and its field 9 is a <em>loan</em> to the output schema. Without that, the
 * field would lose its name for good, and {@code without("items.ssn")} could not find it.
 *
 * <p>The cache is static because the serde that reads a part is seldom the one that writes it.
 */
final class WriterTypeCache {
  /** Tells writers' types apart, since one schema is parsed anew by each serde. */
  private record Key(@Nullable List<?> registry, SchemaText text, String type) {}

  private record Writer(Descriptor type, int schemaId) {}

  private record Growth(
      ProtoSchema base, Descriptor type, Map<Place, Set<FieldDescriptor>> loans) {}

  private static final BoundedCache<Descriptor, Map<Key, Writer>> BY_READER = new BoundedCache<>();

  private final BoundedCache<Growth, ProtoSchema> grown = new BoundedCache<>();

  /** Notes that messages of this writer are read into that type. */
  static void note(ProtoSchema writer, Descriptor reader) {
    Provenance provenance = writer.provenance();
    int id = Objects.requireNonNullElse(provenance == null ? null : provenance.id(), 0);
    for (ProtoDescriptors.Pair pair : ProtoDescriptors.pairs(writer.message(), reader)) {
      if (!SameEncoding.holds(pair.first(), pair.second(), false)) {
        BY_READER
            .get(pair.second(), unused -> new ConcurrentHashMap<>())
            .putIfAbsent(
                new Key(registryOf(writer), writer.text(), pair.first().getFullName()),
                new Writer(pair.first(), id));
      }
    }
  }

  /** The fields that a class has in the schemas of one writer's registry. */
  static Stream<FieldDescriptor> fieldsBeside(ProtoSchema writer, Descriptor own) {
    return writersOf(List.of(own), key -> Objects.equals(key.registry, registryOf(writer)))
        .flatMap(type -> ProtoFields.of(type).stream());
  }

  private static @Nullable List<?> registryOf(ProtoSchema schema) {
    Provenance provenance = schema.provenance();
    return provenance == null ? null : provenance.registry();
  }

  /** The body's schema, grown by what the writers of its parts declare and it does not. */
  ProtoSchema declaring(ProtobufBody body, Message message, @Nullable MessageOrigin read) {
    Descriptor type = message.getDescriptorForType();
    ProtoSchema base = body.schema();
    Map<Place, Set<FieldDescriptor>> loans = loans(body.message(), message, base, read);
    if (loans.isEmpty()) {
      return base;
    }
    ProtoSchema schema = grownBy(loans, base, type);
    Set<Place> left = loans(body.message(), message, schema, read).keySet();
    if (!left.isEmpty()) {
      throw refusal(
          left.iterator().next(), "the output schema has its number or its name for another field");
    }
    return schema;
  }

  ProtoSchema grownBy(Map<Place, Set<FieldDescriptor>> loans, ProtoSchema base, Descriptor type) {
    return loans.isEmpty() ? base : grown.get(new Growth(base, type, loans), WriterTypeCache::grow);
  }

  /** A field gets its first loan's name, which is the newest. The others may only widen it. */
  private static ProtoSchema grow(Growth growth) {
    ProtoSchemaMerger merger = new ProtoSchemaMerger(growth.base.message(), growth.type);
    growth.loans.forEach(
        (place, fields) -> {
          FieldDescriptor first = fields.iterator().next();
          for (FieldDescriptor field : fields) {
            if (!agree(first, field)) {
              throw refusal(
                  place,
                  "its writer may have meant %s %s or %s %s"
                      .formatted(
                          ProtoFields.typeName(first),
                          first.getName(),
                          ProtoFields.typeName(field),
                          field.getName()));
            }
            merger.add(
                place.type(),
                field.getContainingType(),
                ProtoFields.of(field.getContainingType()).stream()
                    .map(FieldDescriptor::getNumber)
                    .filter(number -> number != place.number())
                    .collect(Collectors.toSet()));
          }
        });
    return merger.build();
  }

  private static boolean agree(FieldDescriptor one, FieldDescriptor other) {
    return !ProtoFields.isTaken(one, other.getContainingType())
        && (one.getType() == other.getType()
            || NumericTypes.wider(one.getType()) == other.getType()
            || NumericTypes.wider(other.getType()) == one.getType());
  }

  private static Fault refusal(Place place, String why) {
    return new Fault(
        "field %s of the type %s came with a part of another message, and cannot be declared: %s. Clear the part's unknown fields, or read it into a Java record, which knows its writer"
            .formatted(place.number(), place.type().getName(), why));
  }

  /** For each place that the schema lacks, the writers' fields that would declare its bytes. */
  static Map<Place, Set<FieldDescriptor>> loans(
      ByteRange body, Message message, ProtoSchema schema, @Nullable MessageOrigin read) {
    Map<Place, List<ByteRange>> gaps =
        UndeclaredFields.in(body, message.getDescriptorForType(), schema.message());
    if (gaps.isEmpty()) {
      return Map.of();
    }
    if (read != null) {
      // What came undeclared goes on as it came.
      gaps.keySet()
          .removeAll(
              UndeclaredFields.in(read.range, read.message.getDescriptorForType(), read.wire())
                  .keySet());
    }
    Map<Descriptor, Set<Descriptor>> dynamic = new HashMap<>();
    findDynamicParts(message, message.getDescriptorForType(), dynamic);
    List<?> registry = read == null ? null : registryOf(read.schema);
    Map<Place, Set<FieldDescriptor>> loans = new LinkedHashMap<>();
    gaps.forEach(
        (place, entries) -> {
          for (ByteRange entry : entries) {
            // A dynamic part may have been read with another copy of the type than it now stands
            // in.
            Set<Descriptor> parts = dynamic.getOrDefault(place.type(), Set.of());
            List<Descriptor> readers =
                Stream.concat(Stream.of(place.type()), parts.stream()).distinct().toList();
            // The nearest evidence counts: the part's own type, else the wrapper's registry.
            Stream.of(
                    parts.stream(),
                    writersOf(readers, key -> Objects.equals(key.registry, registry)),
                    writersOf(readers, key -> true))
                .map(types -> types.filter(type -> UndeclaredFields.declares(entry, type)).toList())
                .filter(types -> !types.isEmpty())
                .findFirst()
                .orElse(List.of())
                .forEach(
                    type ->
                        loans
                            .computeIfAbsent(place, unused -> new LinkedHashSet<>())
                            .add(ProtoFields.at(type, place.number())));
          }
        });
    return loans;
  }

  private static Stream<Descriptor> writersOf(List<Descriptor> readers, Predicate<Key> wanted) {
    return readers.stream()
        .map(BY_READER::find)
        .filter(Objects::nonNull)
        .flatMap(writers -> writers.entrySet().stream())
        .filter(entry -> wanted.test(entry.getKey()))
        .map(Map.Entry::getValue)
        .sorted(Comparator.comparingInt(Writer::schemaId).reversed())
        .map(Writer::type);
  }

  /** A dynamic message takes a part of any type, and that part still has its writer's. */
  private static void findDynamicParts(
      Object value, Descriptor expected, Map<Descriptor, Set<Descriptor>> found) {
    if (value instanceof List<?> items) {
      items.forEach(item -> findDynamicParts(item, expected, found));
    } else if (value instanceof DynamicMessage part) {
      found
          .computeIfAbsent(expected, unused -> new LinkedHashSet<>())
          .add(part.getDescriptorForType());
      part.getAllFields()
          .forEach(
              (field, inner) -> {
                FieldDescriptor own = ProtoFields.at(expected, field.getNumber());
                if (own != null && ProtoFields.isMessage(own)) {
                  findDynamicParts(inner, own.getMessageType(), found);
                }
              });
    }
  }
}
