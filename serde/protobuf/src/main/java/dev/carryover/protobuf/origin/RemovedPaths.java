package dev.carryover.protobuf.origin;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The paths that were given to {@code without}, looked up in one message type. Protobuf's bytes
 * hold numbers and no names, so {@link #check} refuses bytes in which a path could miss its field.
 */
public final class RemovedPaths {

  /** The paths that lead to a field, in the spelling of the message type. */
  public final Set<String> found = new HashSet<>();

  private final List<String> paths;
  private final List<String[]> steps;
  private final Descriptor root;
  private final KnownFields rootKnown;

  /**
   * Looks the paths up.
   *
   * @throws IllegalArgumentException if one ends at a field that the application's type knows
   */
  public RemovedPaths(List<String> paths, Descriptor root, KnownFields rootKnown) {
    this.paths = paths;
    this.steps = paths.stream().map(path -> path.split("\\.", -1)).toList();
    this.root = root;
    this.rootKnown = rootKnown;
    paths.forEach(this::find);
  }

  private void find(String path) {
    List<Step> steps = follow(path, root, rootKnown);
    if (steps.isEmpty()) {
      return;
    }
    if (steps.get(steps.size() - 1).isKnown) {
      // Removing it would do nothing, and the caller would believe it gone.
      throw new IllegalArgumentException(
          "\"" + path + "\" is a field of the value's own type, so change it there");
    }
    found.add(steps.stream().map(Step::name).collect(Collectors.joining(".")));
  }

  /**
   * The path as the numbers that it has in a type, such as {@code 5.2}, or null if it leads to no
   * field there. In that form it also finds the field in versions that have another name for it.
   */
  public static @Nullable String byNumber(
      String path, Descriptor type, @Nullable KnownFields known) {
    List<Step> steps = follow(path, type, known);
    return steps.isEmpty()
        ? null
        : steps.stream()
            .map(step -> Integer.toString(step.number))
            .collect(Collectors.joining("."));
  }

  private record Step(int number, String name, boolean isKnown) {}

  /** Empty if the path leads to no field. */
  private static List<Step> follow(String path, Descriptor root, @Nullable KnownFields rootKnown) {
    List<Step> steps = new ArrayList<>();
    Descriptor wire = root;
    KnownFields known = rootKnown;
    for (String step : path.split("\\.", -1)) {
      int number = numberOf(step, wire, known);
      if (number == 0) {
        return List.of();
      }
      KnownFields.Part part = known == null ? null : known.part(number);
      steps.add(
          new Step(
              number,
              wire == null ? Integer.toString(number) : ProtoFields.nameOf(wire, number),
              part != null));
      known = part == null ? null : part.inside();
      wire = wire == null ? null : ProtoFields.messageAt(wire, number);
    }
    return steps;
  }

  private static boolean isNumber(String step) {
    return !step.isEmpty() && step.charAt(0) <= '9' && step.matches("\\d{1,9}");
  }

  /** The number of the field with which the path begins, or 0. */
  public static int firstNumber(String path, Descriptor wire, @Nullable KnownFields known) {
    return numberOf(path.split("\\.", 2)[0], wire, known);
  }

  /**
   * A message class's own names come before the writer's, and exact names before other spellings.
   */
  private static int numberOf(String step, @Nullable Descriptor wire, @Nullable KnownFields known) {
    if (isNumber(step)) {
      return Integer.parseInt(step);
    }
    Descriptor own = classOf(known);
    List<Descriptor> types =
        wire == null
            ? own == null ? List.of() : List.of(own)
            : own == null ? List.of(wire) : List.of(own, wire);
    for (Descriptor type : types) {
      FieldDescriptor exact = type.findFieldByName(step);
      if (exact != null) {
        return exact.getNumber();
      }
    }
    for (Descriptor type : types) {
      List<FieldDescriptor> fields = ProtoFields.of(type);
      int at = FieldName.find(step, fields.stream().map(f -> new FieldName(f.getName())).toList());
      if (at >= 0) {
        return fields.get(at).getNumber();
      }
    }
    return 0;
  }

  private static @Nullable Descriptor classOf(@Nullable KnownFields known) {
    return known instanceof KnownFields.ByDescriptor message ? message.type() : null;
  }

  /** Fails if the message holds a field that stays, and that a path may have meant. */
  public void check(ByteRange message) {
    check(message, (own, number) -> false);
  }

  /**
   * The same, where names are known that the message type lacks.
   *
   * @param isNamed whether some writer of a message class has a name for one of its unknown numbers
   */
  public void check(ByteRange message, BiPredicate<Descriptor, Integer> isNamed) {
    for (int i = 0; i < paths.size(); i++) {
      Search search = new Search(paths.get(i), steps.get(i), found, isNamed);
      search.refuseTypeName(root, rootKnown);
      search.in(message, root, rootKnown, 0, "");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Search(
      String path, String[] steps, Set<String> removed, BiPredicate<Descriptor, Integer> isNamed) {

    /** As in {@code Item.serial}, which would pass for a field that no writer has. */
    void refuseTypeName(Descriptor root, KnownFields known) {
      if (steps.length > 1
          && numberOf(steps[0], root, known) == 0
          && ProtoDescriptors.withParts(root).anyMatch(type -> type.getName().equals(steps[0]))) {
        throw refusal("it begins with a nested type. Begin it with the field that holds that type");
      }
    }

    void in(
        ByteRange message, Descriptor wire, @Nullable KnownFields known, int step, String prefix) {
      int wanted = numberOf(steps[step], wire, known);
      Descriptor own = classOf(known);
      for (WireInput in = message.input(); in.hasMore(); ) {
        int tag = in.tag();
        int number = tag >>> 3;
        FieldDescriptor field = ProtoFields.at(wire, number);
        KnownFields.Part part = known == null ? null : known.part(number);
        String ownName = ProtoFields.nameOf(wire, number);
        String name = prefix.isEmpty() ? ownName : prefix + ownName;
        boolean goesOn = number == wanted && step + 1 < steps.length;
        boolean mayBeMeant = wanted == 0 && (own == null || !isNamed.test(own, number));
        if (removed.contains(name)) {
          in.skip(tag);
        } else if (goesOn && ProtoFields.holdsMessages(field, tag)) {
          Descriptor type = ProtoFields.valueOf(requireNonNull(field)).getMessageType();
          KnownFields inside = part == null ? null : part.inside();
          ByteRange content = in.content(tag);
          refuseKeyOrPosition(field, content, inside, step + 1);
          for (ByteRange inner : ProtoFields.messagesIn(content, field)) {
            in(inner, type, inside, step + 1, name + ".");
          }
        } else if (wanted == 0 && wire.getFullName().equals("google.protobuf.Any")) {
          throw refusal(
              "it leads into an Any, whose content is bytes. Unpack that, or remove all of it");
        } else if (part == null && field == null && (mayBeMeant || goesOn)) {
          throw refusal(
              "no schema declares the field \"%s\", which may be or hold it. Remove that too, by its number"
                  .formatted(name));
        } else {
          in.skip(tag);
        }
      }
    }

    /** As in {@code spares.red.serial} or {@code items.0.serial}, which can never match. */
    private void refuseKeyOrPosition(
        FieldDescriptor holder, ByteRange content, @Nullable KnownFields inside, int step) {
      Descriptor type = ProtoFields.valueOf(holder).getMessageType();
      // A path that is all numbers names fields, also those that this version lacks.
      if (!holder.isRepeated()
          || Stream.of(steps).allMatch(RemovedPaths::isNumber)
          || step + 1 == steps.length
          || ProtoFields.messageAt(type, numberOf(steps[step], type, inside)) != null) {
        return;
      }
      if (holder.isMapField()
          ? keyOf(holder, content).equals(steps[step])
          : isNumber(steps[step])) {
        throw refusal(
            "it names a key of a map or a position in a list. Leave that out to remove the field from every element");
      }
    }

    private static String keyOf(FieldDescriptor map, ByteRange entry) {
      Descriptor type = map.getMessageType();
      return entry
          .parsedAs(DynamicMessage.getDefaultInstance(type))
          .getField(type.findFieldByNumber(1))
          .toString();
    }

    private Fault refusal(String why) {
      return new Fault("cannot remove \"" + path + "\": " + why);
    }
  }
}
