package dev.carryover.json.bind;

import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.Fault;
import dev.carryover.support.FieldName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * An object may have had both {@code emailAddress} and {@code email_address}. Unless its writer
 * declares both, the second may well repeat the first, and must not outlive a mask.
 */
final class OtherSpellings {
  /** An unknown key, and the key that the member of its name was read from. */
  private record Twin(int key, int ownKey, PropertyName name) {}

  private final JsonOrigin origin;
  private final IndexedDocument document;
  private final List<Twin> twins = new ArrayList<>();

  /** The function gives the member that a key belongs to, if any. */
  OtherSpellings(JsonOrigin origin, IntFunction<@Nullable PropertyName> members) {
    this.origin = origin;
    this.document = origin.decoded.document();
    int[] keys = document.keys(origin.node());
    Map<String, Twin> byPlainName = new HashMap<>();
    for (int key : keys) {
      PropertyName name = members.apply(key);
      if (name != null) {
        byPlainName.put(FieldName.plain(name.property.name()), new Twin(key, key, name));
      }
    }
    for (int key : keys) {
      if (origin.isUnknown(key) && members.apply(key) == null && !origin.hidden.hides(key)) {
        String text = document.text(key);
        Twin own = byPlainName.get(FieldName.plain(text));
        if (own != null
            && !(origin.outline.declares(own.name.text) && origin.outline.declares(text))) {
          twins.add(new Twin(key, own.key, own.name));
        }
      }
    }
  }

  /** What the origin hides, and the twins that go because of these values of the members. */
  HiddenKeys hiddenBy(@Nullable Object[] values, boolean isOtherType) {
    List<Twin> gone = new ArrayList<>();
    for (Twin twin : twins) {
      Object value = values[twin.name.property.index()];
      // If the member is cleared, the next reader would take the twin for it.
      if (value == null
          ? isOtherType || !origin.decoded.isNull(twin.ownKey + 1)
          : isCopy(twin) && !isMarkedApart(twin) && isOtherScalar(twin, value)) {
        gone.add(twin);
      }
    }
    twins.removeAll(gone);
    return gone.isEmpty() ? origin.hidden : origin.hidden.and(gone.stream().mapToInt(Twin::key));
  }

  /** For a member that has changed. A twin that is left could be the secret, or other data. */
  void refuseTwinOf(int ownKey) {
    for (Twin twin : twins) {
      if (twin.ownKey == ownKey && (isCopy(twin) || !isMarkedApart(twin))) {
        throw new Fault(
                "it has changed, and the object also has %s, which may give the old value away. Remove that with without(\"%1$s\"), or give it a member of its own"
                    .formatted(document.text(twin.key)))
            .in(twin.name.property.name());
      }
    }
  }

  private boolean isCopy(Twin twin) {
    return !origin.decoded.isBlank(twin.ownKey + 1)
        && document.tree(twin.key + 1).equals(document.tree(twin.ownKey + 1));
  }

  /** As {@code _id} is from {@code id}. */
  private boolean isMarkedApart(Twin twin) {
    return document.text(twin.key).startsWith("_") != twin.name.text.startsWith("_");
  }

  private boolean isOtherScalar(Twin twin, Object value) {
    return twin.name.codec.isOwnMemo() && !value.equals(origin.decoded.value(twin.ownKey + 1));
  }
}
