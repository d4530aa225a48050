package dev.carryover.json.compat;

import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.limits.SchemaLimits;

/**
 * A place in the schemas that are being compared.
 *
 * @param pointer by the schema's keywords, as {@code #/properties/tags/items}
 * @param path by the fields of a value, as {@code tags[]}
 */
record SchemaLocation(String pointer, String path) {
  static final SchemaLocation TOP = new SchemaLocation("#", "");

  SchemaLocation property(String name) {
    return new SchemaLocation(pointer + "/properties/" + name, pathOf(name));
  }

  /** The elements of an array, or with a suffix such as {@code /0} one of them. */
  SchemaLocation items(String suffix) {
    return new SchemaLocation(pointer + "/items" + suffix, path + "[]");
  }

  SchemaLocation otherProperties() {
    return new SchemaLocation(pointer + "/additionalProperties", path + "{}");
  }

  /** A schema that applies to the same value, or to no part that a path can name. */
  SchemaLocation under(String keyword) {
    return new SchemaLocation(pointer + "/" + keyword, path);
  }

  SchemaLocation shortened() {
    return new SchemaLocation(SchemaLimits.shortened(pointer), SchemaLimits.shortened(path));
  }

  Finding finding(Code code, String detail) {
    return new Finding(code, path, detail, pointer + ": " + detail);
  }

  /** A finding about a property, which arises from a keyword of the object here. */
  Finding findingAbout(String name, Code code, String detail) {
    return new SchemaLocation(pointer, pathOf(name)).finding(code, detail);
  }

  /** Whether the finding is about this very schema, and not one within it. */
  boolean has(Finding finding) {
    return finding.message().equals(pointer + ": " + finding.detail());
  }

  private String pathOf(String name) {
    return path.isEmpty() ? name : path + "." + name;
  }
}
