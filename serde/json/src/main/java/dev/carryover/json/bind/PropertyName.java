package dev.carryover.json.bind;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.JsonTextWriter;

/** A slot under one of the names that it is read from or written under. */
final class PropertyName {
  final String text;
  final BoundProperty slot;

  /** How a property of this name begins in JSON. */
  final byte[] opening;

  /** Whether it is a writer's spelling of the slot's name, such as {@code email_address}. */
  final boolean isRespelled;

  PropertyName(String text, BoundProperty slot) {
    this.text = text;
    this.slot = slot;
    this.opening = JsonTextWriter.opening(text);
    this.isRespelled = !slot.names().contains(text);
  }

  /** The outline of the property's value. A scalar needs none, which saves a lookup. */
  SchemaOutline in(SchemaOutline object) {
    return slot.shape() instanceof JsonScalarCodec ? SchemaOutline.ANY : object.property(text);
  }
}
