package dev.carryover.protobuf.message;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import dev.carryover.protobuf.message.UndeclaredFields.Place;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.support.Fault;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Removes the paths of {@code without} from a message's bytes. Core cannot look into a message, so
 * this happens when it is written.
 *
 * <p>A message may hold parts of several writers, and the output may go under yet another schema.
 * Each may have its own name for a field, so a path also counts by the numbers that it has there.
 */
final class MessageRedactor {
  private final WriterTypeCache writers;

  MessageRedactor(WriterTypeCache writers) {
    this.writers = writers;
  }

  /** The paths to remove from a message of the type, also by their numbers in the output's type. */
  static List<String> pathsFor(
      ProtobufOrigin origin, Descriptor type, @Nullable Descriptor output) {
    List<String> paths = origin instanceof MessageOrigin read ? read.pathsIn(type) : origin.paths;
    if (output == null || paths.isEmpty()) {
      return paths;
    }
    return Stream.concat(
            paths.stream(),
            paths.stream()
                .map(path -> RemovedPaths.byNumber(path, output, KnownFields.of(type)))
                .filter(Objects::nonNull))
        .toList();
  }

  /**
   * For a body whose schema declares its fields. It releases that body, or returns it.
   *
   * @param changedFrom the schema that the message was read with, if it has been changed since
   */
  static ProtobufBody fromDeclared(
      ProtobufBody whole, Descriptor type, List<String> paths, @Nullable ProtoSchema changedFrom) {
    List<String> all =
        changedFrom == null
            ? paths
            : withNumbers(paths, type, own -> WriterTypeCache.fieldsBeside(changedFrom, own));
    RemovedPaths removals = lookUp(all, whole.schema(), type);
    removals.check(whole.message());
    if (removals.found.isEmpty()) {
      return whole;
    }
    ByteRange settled = OverriddenOneofs.of(whole.schema().message()).settled(whole.message());
    return copy(whole, settled, whole.schema(), removals).relaxed();
  }

  /** For a message whose writer is not known, given its own bytes, which this releases. */
  Message fromBare(Message message, ProtobufBody own, List<String> paths) {
    Descriptor type = message.getDescriptorForType();
    Map<Place, Set<FieldDescriptor>> loans =
        WriterTypeCache.loans(own.message(), message, own.schema(), null);
    List<String> all =
        withNumbers(
            paths,
            type,
            part ->
                loans.entrySet().stream()
                    .filter(loan -> loan.getKey().type() == part)
                    .flatMap(loan -> loan.getValue().stream()));
    // Only a field that a path leads into needs a type. Writers may well disagree on the others.
    Map<Place, Set<FieldDescriptor>> entered = new LinkedHashMap<>(loans);
    entered
        .keySet()
        .removeIf(place -> all.stream().noneMatch(path -> leadsInto(place, path, type)));
    ProtoSchema named = writers.grownBy(entered, own.schema(), type);
    RemovedPaths removals = lookUp(all, named, type);
    removals.check(own.message(), (part, number) -> loans.containsKey(new Place(part, number)));
    ProtobufBody less = copy(own, own.message(), named, removals);
    try {
      return less.message().parsedAs(message);
    } finally {
      less.release();
    }
  }

  /**
   * Where a path leaves the fields that a class knows.
   *
   * @param prefix the numbers of the steps so far, each with its dot
   * @param rest the other steps, which begin in a message of the {@code type}
   */
  private record Departure(String prefix, Descriptor type, String rest) {
    static Departure of(String path, Descriptor root) {
      Departure at = new Departure("", root, path);
      while (true) {
        int number = RemovedPaths.firstNumber(at.rest, at.type, null);
        Descriptor inner = ProtoFields.messageAt(at.type, number);
        int dot = at.rest.indexOf('.');
        if (inner == null || dot < 0) {
          return at;
        }
        at = new Departure(at.prefix + number + ".", inner, at.rest.substring(dot + 1));
      }
    }

    int numberIn(Descriptor version) {
      return RemovedPaths.firstNumber(rest, version, null);
    }
  }

  private static boolean leadsInto(Place place, String path, Descriptor root) {
    Departure at = Departure.of(path, root);
    return at.type == place.type()
        && at.rest.contains(".")
        && at.numberIn(at.type) == place.number();
  }

  /** The paths, and each of them by number wherever it names one of the writers' fields. */
  private static List<String> withNumbers(
      List<String> paths,
      Descriptor root,
      Function<Descriptor, Stream<FieldDescriptor>> writersFields) {
    Set<String> all = new LinkedHashSet<>(paths);
    for (String path : paths) {
      Departure at = Departure.of(path, root);
      writersFields
          .apply(at.type)
          .filter(field -> ProtoFields.at(at.type, field.getNumber()) == null)
          .filter(field -> at.numberIn(field.getContainingType()) == field.getNumber())
          .forEach(
              field -> {
                String numbers = RemovedPaths.byNumber(at.rest, field.getContainingType(), null);
                // A path that ends nowhere is still followed, so that an Any on its way is refused.
                all.add(
                    at.prefix
                        + (numbers != null
                            ? numbers
                            : field.getNumber() + at.rest.substring(at.rest.indexOf('.'))));
              });
    }
    return List.copyOf(all);
  }

  private static RemovedPaths lookUp(List<String> paths, ProtoSchema schema, Descriptor type) {
    try {
      return new RemovedPaths(paths, schema.message(), KnownFields.of(type));
    } catch (IllegalArgumentException known) {
      throw new Fault(String.valueOf(known.getMessage()), known);
    }
  }

  /** The body, which lies in the draft, less the removed fields. */
  private static ProtobufBody copy(
      ProtobufBody from, ByteRange body, ProtoSchema schema, RemovedPaths removals) {
    ProtobufBody out = new ProtobufBody(schema).mayRelax();
    new MessageTranscoder(out, Purpose.WRITE, null)
        .message(body.input(), schema.message(), schema.message(), removals.found);
    from.release();
    return out;
  }
}
