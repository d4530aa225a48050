package dev.carryover.protobuf.record;

import org.jspecify.annotations.Nullable;

/** A member that must be encoded anew, and the next such one in the order of their numbers. */
final class ChangedMember {
  // Never changed. Final fields would cost a memory fence.
  FieldBinding member;
  @Nullable Object value;
  @Nullable ChangedMember next;

  private ChangedMember(FieldBinding member, @Nullable Object value, @Nullable ChangedMember next) {
    this.member = member;
    this.value = value;
    this.next = next;
  }

  /** Called by generated code. */
  static ChangedMember before(
      @Nullable ChangedMember next, FieldBinding member, @Nullable Object value) {
    return new ChangedMember(member, value, next);
  }
}
