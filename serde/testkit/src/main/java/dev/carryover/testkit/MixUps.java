package dev.carryover.testkit;

import static java.util.stream.Collectors.toSet;

import dev.carryover.testkit.Markers.Owner;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds output records that hold one record's marker and another's known values.
 *
 * <p>The sample's values cannot tell this: correct code turns (mug, 2) into (mug, 1), which is the
 * line before it. So this looks at messages with altered values, which code can get only by copying
 * them. A record that has anything of its marker's owner, or may have, is a merge and passes.
 */
final class MixUps {
  /** The new field at a path came out on the record that the words describe. */
  record MixUp(String field, String record) {
    @Override
    public String toString() {
      return field + ": the new field came out on " + record;
    }
  }

  /** Where a value in an output record came from. */
  private enum Source {
    OWNER,
    OTHER_RECORD,
    /** Both records have it, or it would be there whichever was used. */
    NEITHER,
    /** Computed, perhaps from the owner. */
    UNCLEAR
  }

  private final Markers markers;

  /** The sample's values and what the code makes of them, which includes its constants. */
  private final Set<Object> usual;

  MixUps(List<Exchange> unaltered, Markers markers) {
    this.markers = markers;
    this.usual =
        unaltered.stream()
            .flatMap(
                each -> Stream.concat(each.sent().stream().map(Owner::record), each.received()))
            .flatMap(record -> markers.knownValuesOf(record).stream())
            .collect(toSet());
  }

  Set<MixUp> in(Exchange altered) {
    Set<MixUp> found = new LinkedHashSet<>();
    for (List<FlatRecord> output : altered.outputs()) {
      for (FlatRecord record : output) {
        Owner owner = markers.ownerOf(record).orElse(null);
        if (owner != null) {
          wrongHolders(owner, record, output, altered.sent())
              .forEach(words -> found.add(new MixUp(owner.field(), words)));
        }
      }
    }
    return found;
  }

  /** What a record with the owner's marker is, if it is not the owner. */
  private List<String> wrongHolders(
      Owner owner, FlatRecord record, List<FlatRecord> output, List<Owner> sent) {
    List<String> holders = new ArrayList<>();
    for (Owner other : sent) {
      if (isMadeOf(other, owner, record, output)) {
        String path = other.record().path();
        holders.add(
            (path.isEmpty() ? "the top-level record" : path)
                + (owner.message() == other.message() ? "" : " of another message"));
      }
    }
    if (holders.isEmpty() && sent.contains(owner) && isNewBeside(owner, record, output, sent)) {
      holders.add("a new record in " + Position.withoutIndexes(record.path()) + " too");
    }
    return holders;
  }

  /** Whether the marker came out twice: on its owner, and on this, which has nothing of that. */
  private boolean isNewBeside(
      Owner owner, FlatRecord record, List<FlatRecord> output, List<Owner> sent) {
    List<FlatRecord> genuine =
        output.stream()
            .filter(each -> markers.ownerOf(each).equals(Optional.of(owner)))
            .filter(each -> mayStemFrom(owner, each, sent) || holdsPartOf(owner, each, output))
            .toList();
    // A wrapper around the owner has all its values.
    return !genuine.isEmpty()
        && genuine.stream()
            .noneMatch(each -> each.equals(record) || Position.isBelow(each.path(), record.path()));
  }

  /** Whether the record has a text or number of the owner's, or one that may be made from those. */
  private boolean mayStemFrom(Owner owner, FlatRecord record, List<Owner> sent) {
    List<Object> owners = markers.knownValuesOf(owner.record());
    List<Object> others =
        sent.stream()
            .filter(other -> !other.equals(owner))
            .flatMap(other -> markers.knownValuesOf(other.record()).stream())
            .toList();
    for (Object value : markers.knownValuesOf(record)) {
      boolean isCopied =
          value instanceof String text
              ? texts(owners.stream()).anyMatch(text.toLowerCase(Locale.ROOT)::contains)
              : owners.contains(value) && (value instanceof Number || !usual.contains(value));
      if (isCopied || sourceOf(value, owners, others) == Source.UNCLEAR) {
        return true;
      }
    }
    return false;
  }

  /** Whether an output record with the owner's marker has values of the other record only. */
  private boolean isMadeOf(Owner other, Owner owner, FlatRecord record, List<FlatRecord> output) {
    String type = other.record().type();
    if (other.equals(owner)
        || !(type.equals(owner.record().type()) || type.equals(record.type()))) {
      return false;
    }
    List<Object> owners = markers.knownValuesOf(owner.record());
    List<Object> others = markers.knownValuesOf(other.record());
    boolean inSameMessage = owner.message() == other.message();
    if (inSameMessage) {
      // What had to stay unaltered tells nothing. An earlier message's is as good as altered.
      owners = owners.stream().filter(value -> !usual.contains(value)).toList();
    }
    boolean hasText = false;
    boolean hasNumber = false;
    boolean hasComputedNumber = false;
    for (Object value : markers.knownValuesOf(record)) {
      Source source = sourceOf(value, owners, others);
      if (source == Source.OTHER_RECORD) {
        hasText |= value instanceof String;
        hasNumber |= value instanceof Number;
      } else if (source == Source.UNCLEAR && !(value instanceof String)) {
        hasComputedNumber = true;
      } else if (source != Source.NEITHER) {
        return false;
      }
    }
    // Across messages such a number may be a running total, and so be the owner's too.
    boolean isOther = hasComputedNumber ? hasText && inSameMessage : hasText || hasNumber;
    return isOther && (holdsPartOf(other, record, output) || !holdsPartOf(owner, record, output));
  }

  private Source sourceOf(Object value, List<Object> owners, List<Object> others) {
    if (owners.contains(value)) {
      return others.contains(value) ? Source.NEITHER : Source.OWNER;
    }
    if (usual.contains(value)) {
      return Source.NEITHER;
    }
    if (others.contains(value)) {
      return Source.OTHER_RECORD;
    }
    if (!(value instanceof String text)) {
      return Source.UNCLEAR;
    }
    // Code that decorates a text or changes its case still shows where it came from.
    String whole = text.toLowerCase(Locale.ROOT);
    String rest =
        texts(others.stream().filter(each -> !usual.contains(each)))
            .reduce(whole, (left, each) -> left.replace(each, ""));
    return rest.equals(whole) || texts(owners.stream()).anyMatch(rest::contains)
        ? Source.UNCLEAR
        : Source.OTHER_RECORD;
  }

  private static Stream<String> texts(Stream<Object> values) {
    return values
        .filter(value -> value instanceof String text && !text.isEmpty())
        .map(value -> value.toString().toLowerCase(Locale.ROOT));
  }

  /** Whether a record within this one was sent within that one. */
  private boolean holdsPartOf(Owner sent, FlatRecord record, List<FlatRecord> output) {
    return output.stream()
        .filter(inner -> Position.isBelow(inner.path(), record.path()))
        .flatMap(inner -> markers.ownerOf(inner).stream())
        .anyMatch(
            part ->
                part.message() == sent.message()
                    && Position.isBelow(part.record().path(), sent.record().path()));
  }
}
