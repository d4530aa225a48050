package dev.carryover.json.bind;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.JsonTextWriter;

/** A member under one of the names that it is read from or written under. */
final class PropertyName {
  final String text;
  final BoundProperty property;

  /** How a property of this name begins in JSON. */
  final byte[] opening;

  /** Whether it is a writer's spelling of the member's name, such as {@code email_address}. */
  final boolean isRespelled;

  private final SchemaOutline object;
  private final SchemaOutline own;

  PropertyName(String text, BoundProperty property, SchemaOutline object) {
    this.text = text;
    this.property = property;
    this.opening = JsonTextWriter.opening(text);
    this.isRespelled = !property.names().contains(text);
    this.object = object;
    this.own = object.property(text);
  }

  /**
   * The outline of the property's value. That is mostly asked of the object that this name was
   * paired in.
   */
  SchemaOutline in(SchemaOutline outline) {
    return outline == object ? own : outline.property(text);
  }
}
