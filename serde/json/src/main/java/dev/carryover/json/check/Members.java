package dev.carryover.json.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.json.regex.BoundedRegex;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An object's {@code properties}, {@code patternProperties}, {@code additionalProperties} and
 * {@code required}, in one pass over its members.
 */
final class Members implements Check {
  record Patterned(BoundedRegex names, LazyRule rule) {}

  /** A name that is declared or required. It has no bytes if UTF-8 cannot spell it. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Name(
      String text,
      byte @Nullable [] bytes,
      int hash,
      @Nullable LazyRule rule,
      boolean isRequired) {}

  private final @Nullable Name[] byHash;
  private final int required;
  private final List<Patterned> patterned;
  private final LazyRule others;

  Members(
      Map<String, LazyRule> declared,
      Set<String> required,
      List<Patterned> patterned,
      LazyRule others) {
    this.required = required.size();
    this.patterned = patterned;
    this.others = others;
    Set<String> names = new HashSet<>(declared.keySet());
    names.addAll(required);
    byHash = new Name[4 * Integer.highestOneBit(names.size() + 1)];
    for (String text : names) {
      byte[] bytes = text.getBytes(UTF_8);
      int hash = IndexedDocument.hash(bytes, 0, bytes.length);
      int slot = hash & (byHash.length - 1);
      while (byHash[slot] != null) {
        slot = (slot + 1) & (byHash.length - 1);
      }
      byHash[slot] =
          new Name(
              text,
              new String(bytes, UTF_8).equals(text) ? bytes : null,
              hash,
              declared.get(text),
              required.contains(text));
    }
  }

  private @Nullable Name find(IndexedDocument document, int key) {
    int hash = document.hash(key);
    for (int slot = hash; ; slot++) {
      Name name = byHash[slot & (byHash.length - 1)];
      if (name == null
          || (name.hash == hash
              && ((name.bytes != null && document.spells(key, name.bytes))
                  || name.text.equals(document.text(key))))) {
        return name;
      }
    }
  }

  @Override
  public boolean accepts(Run run, IndexedDocument document, int object) {
    int present = 0;
    for (int key = object + 1, end = document.after(object);
        key < end;
        key = document.nextKey(key)) {
      Name name = find(document, key);
      if (!acceptsMember(run, document, key, name, null)) {
        return false;
      }
      present += name != null && name.isRequired ? 1 : 0;
    }
    return present == required; // A body has no key twice.
  }

  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    List<Edit> parts = edit.parts();
    IndexedDocument before = edit.before();
    if (parts == null) {
      return before.kind(edit.node()) == JsonNodeType.OBJECT
          ? acceptsReshaped(run, edit.value(), before, edit.node())
          : accepts(run, edit.value(), IndexedDocument.ROOT);
    }
    for (Edit part : parts) {
      if (!acceptsMember(run, before, part.key(), find(before, part.key()), part)) {
        return false;
      }
    }
    return true;
  }

  /** For an object that gained or lost members or white space. The others keep their order. */
  private boolean acceptsReshaped(
      Run run, IndexedDocument now, IndexedDocument before, int object) {
    int present = 0;
    int old = object + 1;
    int oldEnd = before.after(object);
    for (int key = IndexedDocument.ROOT + 1; key < now.size(); key = now.nextKey(key)) {
      while (old < oldEnd && !isSame(now, key, before, old)) {
        old = before.nextKey(old);
      }
      Name name = find(now, key);
      boolean isAsRead = old < oldEnd && isSame(now, key + 1, before, old + 1);
      if (!isAsRead && !acceptsMember(run, now, key, name, null)) {
        return false;
      }
      old = old < oldEnd ? before.nextKey(old) : old;
      present += name != null && name.isRequired ? 1 : 0;
    }
    return present == required;
  }

  private static boolean isSame(IndexedDocument one, int node, IndexedDocument other, int its) {
    return Arrays.equals(
        one.bytes, one.from(node), one.to(node), other.bytes, other.from(its), other.to(its));
  }

  /** Judges the edit of the key's value, or if there is none the value itself. */
  private boolean acceptsMember(
      Run run, IndexedDocument document, int key, @Nullable Name name, @Nullable Edit edit) {
    LazyRule rule = name == null ? null : name.rule;
    boolean isMatched = false;
    for (int i = 0; i < patterned.size(); i++) {
      if (patterned.get(i).names.matches(document.text(key))) {
        isMatched = true;
        if (!passes(patterned.get(i).rule.get(), run, document, key, edit)) {
          return false;
        }
      }
    }
    return (rule == null && isMatched)
        || passes((rule == null ? others : rule).get(), run, document, key, edit);
  }

  private static boolean passes(
      Rule rule, Run run, IndexedDocument document, int key, @Nullable Edit edit) {
    return edit == null ? rule.accepts(run, document, key + 1) : rule.acceptsEdit(run, edit);
  }
}
