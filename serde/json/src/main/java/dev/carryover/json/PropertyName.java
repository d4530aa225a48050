package dev.carryover.json;

/** A slot under one of the names that it is read from or written under. */
final class PropertyName {
  final String text;
  final Slot slot;

  /** How a property of this name begins in JSON. */
  final byte[] opening;

  /** Whether it is a writer's spelling of the slot's name, such as {@code email_address}. */
  final boolean isRespelled;

  PropertyName(String text, Slot slot) {
    this.text = text;
    this.slot = slot;
    this.opening = JsonOutput.opening(text);
    this.isRespelled = !slot.names().contains(text);
  }
}
