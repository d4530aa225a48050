package dev.carryover.json.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.json.regex.BoundedRegex;
import dev.carryover.json.syntax.Edit;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.BitSet;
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

  private static final BitSet NO_KEYS = new BitSet(0);

  private final Map<String, LazyRule> declared;

  /** The declared names that have a {@code const} or an {@code enum}. */
  private final Set<String> tags;

  private final @Nullable Name[] byHash;
  private final int required;
  private final List<Patterned> patterned;
  private final LazyRule others;

  Members(
      Map<String, LazyRule> declared,
      Set<String> tags,
      Set<String> required,
      List<Patterned> patterned,
      LazyRule others) {
    this.declared = declared;
    this.tags = tags;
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
    return acceptsAllBut(NO_KEYS, run, document, object);
  }

  private boolean acceptsAllBut(BitSet kept, Run run, IndexedDocument document, int object) {
    int present = 0;
    for (int key = object + 1, end = document.after(object);
        key < end;
        key = document.nextKey(key)) {
      Name name = find(document, key);
      if (!kept.get(key) && !acceptsMember(run, document, key, name)) {
        return false;
      }
      present += name != null && name.isRequired ? 1 : 0;
    }
    return present == required; // A body has no key twice.
  }

  private boolean acceptsMember(Run run, IndexedDocument document, int key, @Nullable Name name) {
    LazyRule own = name == null ? null : name.rule;
    Rule rule = patterned.isEmpty() ? orOthers(own) : ruleOf(document.text(key), own);
    return rule.accepts(run, document, key + 1);
  }

  private Rule orOthers(@Nullable LazyRule own) {
    return (own == null ? others : own).get();
  }

  private Rule ruleOf(String key, @Nullable LazyRule own) {
    Rule rule = own == null ? null : own.get();
    for (Patterned each : patterned) {
      if (each.names.matches(key)) {
        rule = rule == null ? each.rule.get() : Rule.allOf(List.of(rule, each.rule.get()));
      }
    }
    return rule == null ? others.get() : rule;
  }

  @Override
  public boolean acceptsEdit(Run run, Edit edit) {
    List<Edit> parts = edit.parts();
    if (parts == null) {
      return acceptsAllBut(edit.keptMembers(), run, edit.value(), IndexedDocument.ROOT);
    }
    for (Edit part : parts) {
      String key = part.key();
      if (!ruleOf(key, declared.get(key)).acceptsEdit(run, part)) {
        return false;
      }
    }
    return true;
  }

  /** By its keys, and by the constants that tell event types apart. */
  @Override
  public boolean rulesOut(Run run, IndexedDocument document, int object) {
    int present = 0;
    for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
      Name name = find(document, key);
      boolean tells =
          (name == null || name.rule == null)
              ? others.get() == Rule.NONE
              : tags.contains(name.text);
      if (tells && !acceptsMember(run, document, key, name)) {
        return true;
      }
      present += name != null && name.isRequired ? 1 : 0;
    }
    return present < required;
  }
}
