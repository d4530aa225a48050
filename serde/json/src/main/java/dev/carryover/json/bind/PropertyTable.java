package dev.carryover.json.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.EncodedKey;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Pairs a type's members with the properties at one place in a schema. The declared properties are
 * paired once, so a writer that declares {@code email_address} is read as fast as one that declares
 * {@code emailAddress}. Only undeclared ones are paired for each object.
 */
final class PropertyTable {
  /** For each member, the key that one object has for it and that key's name, if it has one. */
  static final class Found {
    int[] keys;
    @Nullable PropertyName[] names;

    Found(int properties) {
      keys = new int[properties];
      names = new PropertyName[properties];
    }
  }

  /** A member's name or, without one, a stranger: a declared property that the type lacks. */
  static final class Slot {
    final EncodedKey key;
    final @Nullable PropertyName name;

    /** That of the member, or of the stranger's bit in an origin's ranges. */
    final int index;

    /** Whether it is the name that {@link #names} has for the member. */
    final boolean isUsual;

    /** The key that most likely follows. */
    Slot next = this;

    Slot(EncodedKey key, @Nullable PropertyName name, int index, boolean isUsual) {
      this.key = key;
      this.name = name;
      this.index = index;
      this.isUsual = isUsual;
    }
  }

  /** How many keys are tried in the schema's order, before one is looked up. */
  private static final int GUESSES = 3;

  final SchemaOutline outline;

  /** For each member, the name that the schema has for it, or else its own. */
  final PropertyName[] names;

  /** The properties that the schema always requires, and the type lacks. */
  final List<String> lacking;

  /** Those of {@link #names} that are the writer's spellings. */
  final PropertyName[] respelled;

  /** The indexes of the members that are not simply null if they are missing. */
  final int[] neverImpliedNull;

  /** In the order that keys are expected in. */
  final List<Slot> slots = new ArrayList<>();

  final int rangesLength;
  final JsonObjectCodec codec;
  final boolean hasInlined;

  /** Whether a fresh record has an inlined map to write, or {@link #lacking} properties. */
  final boolean needsMoreThanMembers;

  private final List<BoundProperty> properties;
  private final Map<String, PropertyName> byText = new LinkedHashMap<>();
  private final Set<String> plainNames;

  /** The {@link DocumentReader#letters} of each, which spare most keys their decoding. */
  private final BitSet memberLetters = new BitSet();

  /** A hash table with linear probing, so that a key is looked up by its bytes. */
  private final @Nullable Slot[] byHash;

  // Made on first use. A race only makes them twice, and they have no state.
  private GeneratedCode.@Nullable Reader reader;
  private GeneratedCode.@Nullable FreshMembers freshMembers;

  PropertyTable(JsonObjectCodec codec, SchemaOutline outline) {
    this.codec = codec;
    this.hasInlined = codec.inlined() != null;
    this.properties = codec.properties();
    this.outline = outline;
    this.plainNames =
        properties.stream().map(property -> FieldName.plain(property.name())).collect(toSet());
    for (String name : plainNames) {
      byte[] bytes = name.getBytes(UTF_8);
      memberLetters.set(Math.max(0, DocumentReader.letters(bytes, 0, bytes.length)));
    }
    for (BoundProperty property : properties) {
      property.names().forEach(text -> byText.put(text, new PropertyName(text, property, outline)));
    }
    List<String> declared = outline.declared().stream().sorted().toList();
    int[] partners = pair(properties, declared);
    names = new PropertyName[properties.size()];
    for (BoundProperty property : properties) {
      int partner = partners[property.index()];
      String text = partner < 0 ? property.name() : declared.get(partner);
      PropertyName name =
          byText.computeIfAbsent(text, unused -> new PropertyName(text, property, outline));
      // Another member may have that spelling as an alias.
      names[property.index()] =
          name.property.index() == property.index()
              ? name
              : new PropertyName(property.name(), property, outline);
    }
    lacking = outline.alwaysRequired().stream().filter(text -> named(text) == null).toList();
    needsMoreThanMembers = hasInlined || !lacking.isEmpty();
    respelled = Stream.of(names).filter(name -> name.isRespelled).toArray(PropertyName[]::new);
    neverImpliedNull =
        IntStream.range(0, names.length)
            .filter(i -> properties.get(i).absent() != BoundProperty.NULL)
            .toArray();

    // Most writers keep the order of their schema.
    Set<String> texts = new LinkedHashSet<>(outline.declared());
    texts.removeIf(text -> !UTF_8.newEncoder().canEncode(text));
    properties.forEach(property -> texts.add(names[property.index()].text));
    texts.addAll(byText.keySet());
    byHash = new Slot[8 * Integer.highestOneBit(texts.size() + 1)];
    int bits = 2 * Integer.SIZE * names.length;
    for (String text : texts) {
      PropertyName name = named(text);
      int index = name == null ? bits++ : name.property.index();
      slots.add(
          name == null
              ? new Slot(EncodedKey.of(text), null, index, false)
              : new Slot(name.key, name, index, name == names[index]));
    }
    for (int i = 0; i < slots.size(); i++) {
      slots.get(i).next = slots.get((i + 1) % slots.size());
      add(slots.get(i));
    }
    rangesLength = (bits + Integer.SIZE - 1) / Integer.SIZE;
  }

  private static int[] pair(List<BoundProperty> properties, List<String> declared) {
    try {
      return FieldName.pair(
          properties.stream()
              .map(property -> new FieldName(property.name(), property.names()))
              .toList(),
          declared.stream().map(FieldName::new).toList(),
          true);
    } catch (Fault unclear) {
      throw new DoesNotFitSchemaException(String.valueOf(unclear.getMessage()));
    }
  }

  private void add(Slot slot) {
    int at = slot.key.hash();
    while (byHash[at & (byHash.length - 1)] != null) {
      at++;
    }
    byHash[at & (byHash.length - 1)] = slot;
  }

  GeneratedCode.Reader reader() {
    GeneratedCode.Reader known = reader;
    if (known == null) {
      known = GeneratedCode.reader(this);
      reader = known;
    }
    return known;
  }

  GeneratedCode.FreshMembers freshMembers() {
    GeneratedCode.FreshMembers known = freshMembers;
    if (known == null) {
      known = GeneratedCode.freshMembers(this);
      freshMembers = known;
    }
    return known;
  }

  /** Schemas more often make a property optional than nullable. */
  boolean isNeedlessNull(PropertyName name, boolean isInKey) {
    String text = name.text;
    boolean matters =
        isInKey
            ? outline.requires(text)
            : (outline.requires(text) || hasDefault(text)) && outline.property(text).allowsNull();
    return !matters
        && (name.property.absent() == null
            ? outline.isOptional(text)
            : name.property.isImplied(null));
  }

  boolean hasDefault(String name) {
    JsonNode fallback = outline.property(name).fallback();
    return fallback != null && !fallback.isNull();
  }

  @Nullable PropertyName named(String text) {
    return byText.get(text);
  }

  /** Passes a key, and returns its slot if it has one. It makes no string of the key. */
  @Nullable Slot takeKey(DocumentReader in, @Nullable Slot expected) {
    for (int i = 0; expected != null && i < GUESSES; i++, expected = expected.next) {
      if (in.takeKey(expected.key)) {
        return expected;
      }
    }
    return lookUp(in);
  }

  private @Nullable Slot lookUp(DocumentReader in) {
    for (int at = in.hashKey(); ; at++) {
      Slot slot = byHash[at & (byHash.length - 1)];
      if (slot == null || in.wasKey(slot.key)) {
        return slot;
      }
    }
  }

  /** Whether the key that a reader has just looked up in vain may spell a member. */
  boolean maySpellMember(DocumentReader in) {
    int hash = in.lettersOfKey();
    return (hash < 0 || memberLetters.get(hash))
        && plainNames.contains(FieldName.plain(in.lastKey()));
  }

  static Fault underTwoNames(PropertyName name) {
    return new Fault("the object has this property under two of its names")
        .in(name.property.name());
  }

  /** Finds the members among an object's keys. */
  Found find(IndexedDocument document, int object) {
    Found found = new Found(names.length);
    int exact = 0;
    boolean hasUndeclared = false;
    DocumentReader in = document.reader(object);
    Slot expected = null;
    for (int key = object + 1, end = document.after(object);
        key < end;
        key = document.nextKey(key)) {
      in.position = document.from(key);
      Slot slot = takeKey(in, expected);
      PropertyName name = slot == null ? null : slot.name;
      expected = slot == null ? expected : slot.next;
      hasUndeclared |= slot == null;
      if (name != null) {
        int index = name.property.index();
        if (found.names[index] != null) {
          throw underTwoNames(name);
        }
        found.keys[index] = key;
        found.names[index] = name;
        exact += name.isRespelled ? 0 : 1;
      }
    }
    if (hasUndeclared && exact < names.length) {
      findBySpelling(document, object, found);
    }
    return found;
  }

  private void findBySpelling(IndexedDocument document, int object, Found found) {
    List<Integer> keys = new ArrayList<>();
    for (int key = object + 1; key < document.after(object); key = document.nextKey(key)) {
      if (lookUp(document.reader(key)) == null
          && plainNames.contains(FieldName.plain(document.text(key)))) {
        keys.add(key);
      }
    }
    if (keys.isEmpty()) {
      return;
    }
    // A member that has the declared spelling takes part, since a second spelling is an error.
    List<BoundProperty> open = new ArrayList<>();
    for (BoundProperty property : properties) {
      PropertyName name = found.names[property.index()];
      if (name == null || name.isRespelled) {
        open.add(property);
        keys.addAll(name == null ? List.of() : List.of(found.keys[property.index()]));
      }
    }
    List<String> texts = keys.stream().map(document::text).toList();
    int[] partners = pair(open, texts);
    for (int i : IntStream.range(0, partners.length).filter(at -> partners[at] >= 0).toArray()) {
      BoundProperty property = open.get(i);
      found.keys[property.index()] = keys.get(partners[i]);
      found.names[property.index()] = new PropertyName(texts.get(partners[i]), property, outline);
    }
  }
}
