package dev.carryover.thrift.bind;

import static java.util.Objects.requireNonNull;

import dev.carryover.spi.Cursor;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlType;
import dev.carryover.thrift.protocol.ProtocolWriter;
import dev.carryover.thrift.protocol.ThriftMessage;
import dev.carryover.thrift.protocol.ThriftTranscoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Writes one value under one schema, each struct with the unknown fields in its own place. */
public final class StructWriter {
  ProtocolWriter out;

  /** Whether the schema is pinned or the subject's latest, and not the value's natural one. */
  boolean isGiven;

  private Mode mode;
  private @Nullable List<String> unplaced;
  private @Nullable ThriftTranscoder transcoder;
  private int depth;

  /**
   * The message of the struct being written, or else of the nearest one around it that was read.
   */
  private @Nullable ThriftMessage message;

  // The top-level value, from which a removal learns what its other writers call a field.
  private @Nullable StructBinding topBinding;
  private @Nullable Object top;
  private @Nullable StructOrigin topOrigin;
  private @Nullable Map<String, Set<IdlStruct>> writersByType;

  public StructWriter(
      ProtocolWriter out, Mode mode, boolean isGiven, @Nullable List<String> unplaced) {
    this.out = out;
    this.mode = mode;
    this.isGiven = isGiven;
    this.unplaced = unplaced;
  }

  public void writeTop(
      StructBinding binding, IdlStruct target, Object value, @Nullable StructOrigin origin) {
    topBinding = binding;
    top = value;
    topOrigin = origin;
    write(binding, target, value, origin);
    if (origin != null
        && origin.isWholeMessage()
        && origin.struct == target
        && origin.message.compact == out.compact) {
      out.preferSpellingOf(origin.message);
    }
  }

  /** Of a nested struct. */
  @Nullable StructOrigin originOf(StructBinding binding, Object value) {
    StructOrigin origin = binding.originOf(value, mode);
    binding.requireType(value, origin);
    return origin;
  }

  void write(StructBinding binding, IdlStruct target, Object value, @Nullable StructOrigin origin) {
    if (++depth > Cursor.MAX_DEPTH) {
      throw Cursor.tooDeep();
    }
    ThriftMessage around = message;
    message = origin != null ? origin.message : around;
    StructOrigin left =
        origin == null || !origin.hasPaths()
            ? origin
            : origin.writtenAs(binding, versionsOf(binding, target));
    int parentsField = out.lastId;
    out.lastId = 0;
    boolean isWritten =
        left == null
            ? binding.pairedWith(target).writer().write(this, out, value)
            : left.canBeCopied(binding, target, out) && StructPatcher.write(this, value, left);
    if (!isWritten) {
      MemberWriter members = new MemberWriter(this, binding, target, value, left);
      for (StructMember member; (member = members.next()) != null; ) {
        writeMember(member, members.type, members.part);
      }
    }
    out.lastId = parentsField;
    message = around;
    depth--;
  }

  void writeMember(StructMember member, IdlType target, Object part) {
    try {
      member.codec().write(this, target, part);
    } catch (RuntimeException e) {
      throw e instanceof ConfigException ? e : Fault.of(e).in(member.name());
    }
  }

  /** The struct that is written, and the writers' of all the value's parts of this type. */
  private List<IdlStruct> versionsOf(StructBinding binding, IdlStruct target) {
    if (writersByType == null) {
      writersByType = new HashMap<>();
      collectWriters(requireNonNull(topBinding), requireNonNull(top), topOrigin, writersByType);
    }
    List<IdlStruct> versions = new ArrayList<>(List.of(target));
    versions.addAll(writersByType.getOrDefault(binding.struct.name, Set.of()));
    return versions;
  }

  private void collectWriters(
      StructBinding binding,
      Object value,
      @Nullable StructOrigin origin,
      Map<String, Set<IdlStruct>> writers) {
    if (origin != null) {
      writers.computeIfAbsent(binding.struct.name, any -> new LinkedHashSet<>()).add(origin.struct);
    }
    binding.nested(
        value,
        (nested, part) -> collectWriters(nested, part, nested.originOf(part, mode), writers));
  }

  /**
   * Whether a struct without an origin may have lost its writer's fields, and so is not just new.
   */
  boolean hasDropped(StructBinding binding) {
    return message != null && (!binding.hasPlace() || message.drops(binding.type));
  }

  ThriftTranscoder transcoder() {
    if (transcoder == null) {
      transcoder = new ThriftTranscoder(out, isGiven, unplaced);
    }
    return transcoder;
  }

  /** Whether the record had this value, although its schema does not allow it. */
  boolean wasRead(Object value) {
    return message != null && message.disallowed.contains(value);
  }

  /** The text that a value was read from, if printing it might give another. */
  @Nullable String spellingOf(Object value) {
    return message == null || message.spellings.isEmpty() ? null : message.spellings.get(value);
  }

  /**
   * Equal sets and maps may iterate in different orders, and equal keys must have equal bytes. So
   * those in a key are sorted by their bytes.
   */
  boolean isKey() {
    return mode == Mode.KEY;
  }
}
