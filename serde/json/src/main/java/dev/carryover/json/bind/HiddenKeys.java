package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.KeyInterner;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The keys of a document that {@code without} has removed. Immutable. */
final class HiddenKeys {
  static final HiddenKeys NOTHING = new HiddenKeys(new BitSet());

  /** The start of a path such as {@code 0.pin}. */
  private static final Pattern POSITION = Pattern.compile("\\d+\\.");

  private final BitSet keys;

  /** Whether the last path that was followed ends at a required property, be it there or not. */
  private boolean endsAtRequired;

  private HiddenKeys(BitSet keys) {
    this.keys = keys;
  }

  boolean isEmpty() {
    return keys.isEmpty();
  }

  boolean endsAtRequired() {
    return endsAtRequired;
  }

  boolean hides(int key) {
    return keys.get(key);
  }

  boolean hidesWithin(IndexedDocument document, int node) {
    int next = keys.nextSetBit(node);
    return next >= 0 && next < document.after(node);
  }

  /** What is left of a node. */
  JsonNode tree(IndexedDocument document, int node) {
    return document.trees(KeyInterner.NONE).without(this::hides).tree(node);
  }

  HiddenKeys and(IntStream more) {
    BitSet all = (BitSet) keys.clone();
    more.forEach(all::set);
    return new HiddenKeys(all);
  }

  /** Also hides what a path leads to from any value. */
  HiddenKeys and(IndexedDocument document, int node, SchemaOutline outline, String path) {
    HiddenKeys next = and(IntStream.empty());
    next.follow(document, node, outline, path, false);
    return next;
  }

  /** Also hides what a path leads to through one of a record's unknown keys. */
  HiddenKeys and(
      IndexedDocument document,
      int object,
      SchemaOutline outline,
      String path,
      IntPredicate isUnknown) {
    HiddenKeys next = and(IntStream.empty());
    next.followName(document, object, outline, path, isUnknown);
    return next;
  }

  /** Below the top of a value, an object that no schema describes may be a map. */
  private void follow(
      IndexedDocument document, int node, SchemaOutline outline, String path, boolean isNested) {
    if (document.kind(node) == JsonNodeType.ARRAY) {
      if (POSITION.matcher(path).lookingAt()) {
        throw new Fault(
            "the path has a position, which works only in the lists of your own records. Leave it out to remove the property from every element");
      }
      int[] elements = document.elements(node);
      for (int i = 0; i < elements.length; i++) {
        follow(document, elements[i], outline.item(i), path, isNested);
      }
    } else if (document.kind(node) == JsonNodeType.OBJECT) {
      followName(document, node, outline, path, any -> true);
      boolean seemsAMap =
          isNested && outline.saysNothingOfProperties() && !hasOtherScalar(document, node);
      // A path passes through a map without naming its keys.
      for (int key : document.keys(node)) {
        if (seemsAMap || outline.isEntry(document.text(key))) {
          follow(document, key + 1, outline.property(document.text(key)), path, true);
        }
      }
    }
  }

  /**
   * A map that a path can pass through holds objects, or lists of them. What has been removed does
   * not count, so that removing twice is the same as once.
   */
  private boolean hasOtherScalar(IndexedDocument document, int object) {
    return Arrays.stream(document.keys(object))
        .filter(key -> !hides(key))
        .mapToObj(key -> document.kind(key + 1))
        .anyMatch(
            kind ->
                kind != JsonNodeType.OBJECT
                    && kind != JsonNodeType.ARRAY
                    && kind != JsonNodeType.NULL);
  }

  /** A property's name may have dots in it, so each dot may or may not end the first step. */
  private void followName(
      IndexedDocument document,
      int object,
      SchemaOutline outline,
      String path,
      IntPredicate mayHide) {
    for (int end = 1; end <= path.length(); end++) {
      boolean isLast = end == path.length();
      if (!isLast && path.charAt(end) != '.') {
        continue;
      }
      String step = path.substring(0, end);
      endsAtRequired |=
          isLast && outline.required().stream().anyMatch(name -> names(step, name, outline));
      for (int key : document.keys(object)) {
        if (!mayHide.test(key) || !names(step, document.text(key), outline)) {
          continue;
        }
        if (isLast) {
          keys.set(key);
        } else {
          follow(
              document,
              key + 1,
              outline.property(document.text(key)),
              path.substring(end + 1),
              true);
        }
      }
    }
  }

  /**
   * With {@code taxId} gone, the next reader would take {@code tax_id} for it, so a step names
   * every spelling, unless the schema declares the two as different properties. Nobody means {@code
   * id} by {@code _id}.
   */
  private static boolean names(String step, String key, SchemaOutline outline) {
    return key.equals(step)
        || (FieldName.plain(key).equals(FieldName.plain(step))
            && (key.startsWith("_") || !step.startsWith("_"))
            && !(outline.declares(step) && outline.declares(key)));
  }

  /** The key that one step of a path names, if any. */
  static int keyNamed(String step, IndexedDocument document, int object) {
    int[] keys = document.keys(object);
    List<FieldName> names = new ArrayList<>();
    Arrays.stream(keys).forEach(key -> names.add(new FieldName(document.text(key))));
    int found = FieldName.find(step, names);
    return found < 0 ? IndexedDocument.NONE : keys[found];
  }

  /** Whether it hides, within a node, a property that the outline requires. */
  boolean hidesRequired(IndexedDocument document, int node, SchemaOutline outline) {
    if (!hidesWithin(document, node)) {
      return false;
    }
    if (document.kind(node) == JsonNodeType.ARRAY) {
      int[] elements = document.elements(node);
      return IntStream.range(0, elements.length)
          .anyMatch(i -> hidesRequired(document, elements[i], outline.item(i)));
    }
    for (int key : document.keys(node)) {
      String name = document.text(key);
      if (hides(key)
          ? outline.requires(name)
          : hidesRequired(document, key + 1, outline.property(name))) {
        return true;
      }
    }
    return false;
  }
}
