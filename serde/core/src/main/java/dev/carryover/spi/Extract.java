package dev.carryover.spi;

import dev.carryover.support.Fault;
import java.util.Collection;
import java.util.List;
import java.util.Set;

/**
 * The part of an {@link Origin} that may be stored: what it carries, and no value that its record
 * holds or has removed. The layout and the body are stored data, so each format must go on reading
 * those that it once made.
 *
 * @param writer the registered schema of the message that the record was in
 * @param layout the format's notes, such as which of that schema's types the record is
 * @param body the record, with a blank at most for each known or removed field
 * @param names those of the unknown fields in the body
 * @param removed the paths that {@link Origin#hiding} was given
 * @param symbols how many unknown enum symbols it holds
 * @param hasAllContent whether the origin's hash code tells of nothing that the body lacks
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Extract(
    ParsedSchema writer,
    List<String> layout,
    byte[] body,
    Set<String> names,
    Collection<String> removed,
    int symbols,
    boolean hasAllContent) {

  /** Makes an origin of a body again, for a record of one class. It calls no constructor. */
  public interface Restorer {
    Origin restore(byte[] body, Object record);
  }

  /** Storing such a field would store values that the application may have masked. */
  public static Fault symbolAmongValues(String field) {
    return new Fault(
            "it holds an unknown enum symbol among other values, from which that cannot be parted. Add the symbol to the enum, or store the value with CarryoverCodec")
        .in(field);
  }
}
