package dev.carryover.protobuf.origin;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.schema.FieldName;
import dev.carryover.support.Fault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The paths that were given to {@code without}, looked up in one message type. Protobuf's bytes
 * hold numbers and no names, so {@link #check} refuses bytes in which a path could miss its field.
 */
public final class RemovedPaths {
  /** Tells whether some other writer of the application's type gives a number this name. */
  public interface OtherNames {
    OtherNames NONE = (own, number, name) -> false;

    boolean include(Descriptor own, int number, String name);
  }

  /** The paths that lead to a field, in the spelling of the message type. */
  public final Set<String> found = new HashSet<>();

  private final List<String> paths;
  private final Descriptor root;
  private final KnownFields rootKnown;

  /**
   * Looks the paths up.
   *
   * @throws IllegalArgumentException if one ends at a field that the application's type knows
   */
  public RemovedPaths(List<String> paths, Descriptor root, KnownFields rootKnown) {
    this.paths = paths;
    this.root = root;
    this.rootKnown = rootKnown;
    paths.forEach(this::find);
  }

  private void find(String path) {
    List<String> names = new ArrayList<>();
    Descriptor wire = root;
    KnownFields known = rootKnown;
    KnownFields.Part part = null;
    for (String step : path.split("\\.", -1)) {
      int number = numberOf(step, wire, known);
      if (number == 0) {
        return;
      }
      part = known == null ? null : known.part(number);
      known = part == null ? null : part.inside();
      names.add(wire == null ? step : ProtoFields.nameOf(wire, number));
      FieldDescriptor field = wire == null ? null : wire.findFieldByNumber(number);
      wire =
          field != null && ProtoFields.isMessage(ProtoFields.valueOf(field))
              ? ProtoFields.valueOf(field).getMessageType()
              : null;
    }
    if (part != null) {
      // Removing it would do nothing, and the caller would believe it gone.
      throw new IllegalArgumentException(
          "\"" + path + "\" is a field of the value's own type, so change it there");
    }
    found.add(String.join(".", names));
  }

  /** The number of the field with which the path begins, or 0. */
  public static int firstNumber(String path, Descriptor wire, @Nullable KnownFields known) {
    return numberOf(path.split("\\.", 2)[0], wire, known);
  }

  /**
   * A message class's own names come before the writer's, and exact names before other spellings.
   */
  private static int numberOf(String step, @Nullable Descriptor wire, @Nullable KnownFields known) {
    if (step.matches("\\d{1,9}")) {
      return Integer.parseInt(step);
    }
    List<Descriptor> types = Stream.of(classOf(known), wire).filter(Objects::nonNull).toList();
    for (Descriptor type : types) {
      FieldDescriptor exact = type.findFieldByName(step);
      if (exact != null) {
        return exact.getNumber();
      }
    }
    for (Descriptor type : types) {
      List<FieldDescriptor> fields = type.getFields();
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
  public void check(ByteRange message, OtherNames others) {
    for (String path : paths) {
      new Search(path, path.split("\\.", -1), found, others).in(message, root, rootKnown, 0, "");
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Search(String path, String[] steps, Set<String> removed, OtherNames others) {
    void in(
        ByteRange message, Descriptor wire, @Nullable KnownFields known, int step, String prefix) {
      int wanted = numberOf(steps[step], wire, known);
      Descriptor own = classOf(known);
      for (WireInput in = message.input(); in.hasMore(); ) {
        int tag = in.tag();
        int number = tag >>> 3;
        FieldDescriptor field = wire.findFieldByNumber(number);
        KnownFields.Part part = known == null ? null : known.part(number);
        String name = prefix + ProtoFields.nameOf(wire, number);
        boolean goesOn = number == wanted && step + 1 < steps.length;
        if (removed.contains(name)) {
          in.skip(tag);
        } else if (goesOn && ProtoFields.holdsMessages(field, tag)) {
          Descriptor type = ProtoFields.valueOf(requireNonNull(field)).getMessageType();
          for (ByteRange inner : ProtoFields.messagesIn(in.content(tag), field)) {
            in(inner, type, part == null ? null : part.inside(), step + 1, name + ".");
          }
        } else if (wanted == 0 && wire.getFullName().equals("google.protobuf.Any")) {
          throw refusal(
              "it leads into an Any, whose content is bytes. Unpack that, or remove all of it");
        } else if (part == null && field == null && (wanted == 0 || goesOn)) {
          throw refusal(
              "no schema declares the field \"%s\", which may be or hold it. Remove that too, by its number"
                  .formatted(name));
        } else if (part == null
            && wanted == 0
            && own != null
            && others.include(own, number, steps[step])) {
          throw refusal(
              "another writer has that name for \"%s\". Remove that too, or correct the path"
                  .formatted(name));
        } else {
          in.skip(tag);
        }
      }
    }

    private Fault refusal(String why) {
      return new Fault("cannot remove \"" + path + "\": " + why);
    }
  }
}
