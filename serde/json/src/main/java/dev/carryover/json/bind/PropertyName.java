package dev.carryover.json.bind;

import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.EncodedKey;

/** A member under one of the names that it is read from or written under. */
final class PropertyName {
  final String text;
  final BoundProperty property;
  final EncodedKey key;
  final JsonCodec codec;

  /** That of the property's value, in the object that this name was paired in. */
  final SchemaOutline outline;

  /** Whether it is a writer's spelling of the member's name, such as {@code email_address}. */
  final boolean isRespelled;

  private final SchemaOutline object;

  PropertyName(String text, BoundProperty property, SchemaOutline object) {
    this.text = text;
    this.property = property;
    this.key = EncodedKey.of(text);
    this.codec = property.codec();
    this.isRespelled = !property.names().contains(text);
    this.object = object;
    this.outline = object.property(text);
  }

  /** The outline of the property's value in any object. */
  SchemaOutline in(SchemaOutline parent) {
    return parent == object ? outline : parent.property(text);
  }
}
