package dev.carryover.protobuf.record;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.Descriptors.Descriptor;
import dev.carryover.bind.ObjectType;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.origin.RemovedPaths;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Origin;
import dev.carryover.support.Fault;
import dev.carryover.support.Handles;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a record's place holds: the bytes that it was read from, and what was {@linkplain FieldCodec
 * seen} of each field that it knows.
 */
final class RecordOrigin extends ProtobufOrigin {
  private static final ByteRange NOTHING = ByteRange.of(new byte[0]);

  // Only reading sets these. Final fields would cost each record a memory fence.
  MessageBinding binding;

  /** By cell; null for a field that was absent. */
  @Nullable Object[] seen;

  /** Whether any field came after one with a higher number. */
  boolean unsorted;

  /** Whether a member of a oneof overrode another, whose bytes must then not be copied. */
  boolean hasOverridden;

  /** The record types whose unknown fields the deserializer dropped. */
  Set<Class<?>> dropping;

  /** In the fallback of a oneof, the number of the one member that the bytes hold. Otherwise 0. */
  int member;

  private @Nullable Object value;

  RecordOrigin(
      MessageBinding binding, ByteRange range, @Nullable Object[] seen, Set<Class<?>> dropping) {
    super(range, List.of());
    this.binding = binding;
    this.seen = seen;
    this.dropping = dropping;
  }

  /** What a record's place holds, or null for none. */
  static @Nullable RecordOrigin in(@Nullable Object place) {
    ProtobufOrigin source = Origin.as(ProtobufOrigin.class, place);
    if (source != null && !(source instanceof RecordOrigin)) {
      source.requireEmpty();
    }
    return source instanceof RecordOrigin origin && !origin.isDropped() ? origin : null;
  }

  /** The origin of the unknown member of a oneof that a {@code @Fallback} stands for. */
  static RecordOrigin ofFallback(MessageMapping.Choice choice, Object fallback, boolean carries) {
    ObjectType type = requireNonNull(choice.fallback());
    RecordOrigin origin = carries ? in(Handles.read(requireNonNull(type.place()), fallback)) : null;
    if (origin == null || origin.isEmpty()) {
      throw Fault.emptyFallback(type.valueClass().getSimpleName());
    }
    if (origin.member == 0) {
      throw new Fault("it stands for no member of a oneof, so it has no field number here");
    }
    return origin;
  }

  /** What a wrapper gets in place of this origin if the record's type drops its unknown fields. */
  RecordOrigin dropped() {
    RecordOrigin empty = new RecordOrigin(binding, NOTHING, new Object[seen.length], dropping);
    empty.value = value;
    return empty;
  }

  private boolean isDropped() {
    return range == NOTHING;
  }

  /** Called by generated code. */
  @Nullable Object[] seen() {
    return seen;
  }

  void finish(Object record) {
    value = record;
  }

  @Override
  public @Nullable Object value() {
    return value;
  }

  @Override
  public @Nullable Extract extract() {
    return isDropped() ? null : StoredMessages.extract(this);
  }

  @Override
  public Descriptor wire() {
    return binding.wire;
  }

  @Override
  public Object pairing() {
    return binding;
  }

  @Override
  public KnownFields known() {
    return binding;
  }

  @Override
  public @Nullable String readAs(String step) {
    FieldBinding known = memberAt(step);
    return known == null || choiceOf(known) != null ? null : known.slot.javaName();
  }

  @Override
  public RecordOrigin hiding(String path) {
    FieldBinding known = memberAt(path);
    MessageMapping.Choice choice = known == null ? null : choiceOf(known);
    if (choice != null) {
      throw new IllegalArgumentException(
          "\"%s\" begins with a member of a sealed component. Begin with the component, \"%s\""
              .formatted(path, choice.name()));
    }
    // A path that passes through a fallback goes on within the member that it stands for.
    return less(member == 0 ? List.of(path) : List.of(path, member + "." + path));
  }

  RecordOrigin less(List<String> more) {
    RecordOrigin less = new RecordOrigin(binding, range, seen, dropping);
    less.unsorted = unsorted;
    less.hasOverridden = hasOverridden;
    less.paths = pathsAnd(more);
    less.member = member;
    less.value = value;
    return less;
  }

  /** The member that read the writer's field with which the path begins, if any. */
  @Nullable FieldBinding memberAt(String path) {
    return binding.member(
        binding.firstNumbers.get(path, any -> RemovedPaths.firstNumber(path, wire(), null)));
  }

  private MessageMapping.@Nullable Choice choiceOf(FieldBinding known) {
    return binding.mapping.choices.stream()
        .filter(choice -> choice.members().contains(known.slot))
        .findFirst()
        .orElse(null);
  }

  /** What a known field holds comes from the record, so paths into those are left out. */
  RemovedPaths removals() {
    return binding.removals.get(
        paths,
        any ->
            new RemovedPaths(
                paths.stream().filter(path -> memberAt(path) == null).toList(), wire(), binding));
  }

  @Override
  public Set<String> removed() {
    return paths.isEmpty() ? Set.of() : removals().found;
  }

  /** Whether these bytes are what writing the record would say, so that they may be copied. */
  boolean standsFor(Object record) {
    MessageMapping mapping = binding.mapping;
    if (record.getClass() != mapping.javaClass || hasOverridden) {
      return false;
    }
    RecordOrigin own = mapping.originOf(record);
    // A copy must not bring back what a dropping type has lost.
    if (own != this && !(own == null && dropping.contains(mapping.javaClass) && isEmpty())) {
      return false;
    }
    if (binding.changeTo(binding).changesIn(record, this) != null) {
      return false;
    }
    for (int i = 0; i < mapping.choices.size(); i++) {
      MessageMapping.Choice choice = mapping.choices.get(i);
      Object fallback = choice.fallbackIn(record);
      if (seen[choice.cell()] != (fallback == null ? null : ofFallback(choice, fallback, true))) {
        return false;
      }
    }
    return true;
  }
}
