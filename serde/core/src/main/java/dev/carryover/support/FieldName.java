package dev.carryover.support;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What a field is called, and the rule by which fields pair in formats that go by name. */
public record FieldName(String name, Collection<String> aliases) {
  public FieldName(String name) {
    this(name, List.of());
  }

  /**
   * For each of {@code own}, the index of its partner in {@code others}, or -1. Fields pair by
   * name, then by their own aliases, then by the others' aliases.
   *
   * @param ofJavaType whether {@code own} are members of a Java type, which are spelled in Java's
   *     manner. Then {@code emailAddress}, if it is still unpaired, pairs with {@code
   *     email_address}
   * @throws Fault if such a member could pair with two fields, or two with one
   */
  public static int[] pair(List<FieldName> own, List<FieldName> others, boolean ofJavaType) {
    Map<String, Integer> free = new HashMap<>();
    for (int i = 0; i < others.size(); i++) {
      free.put(others.get(i).name, i);
    }
    int[] partners = new int[own.size()];
    Map<String, Integer> unpaired = new HashMap<>();
    for (int i = 0; i < partners.length; i++) {
      partners[i] = take(free, List.of(own.get(i).name));
    }
    for (int i = 0; i < partners.length; i++) {
      partners[i] = partners[i] >= 0 ? partners[i] : take(free, own.get(i).aliases);
      if (partners[i] < 0) {
        unpaired.put(own.get(i).name, i);
      }
    }
    for (int i = 0; i < others.size() && !unpaired.isEmpty(); i++) {
      FieldName other = others.get(i);
      int partner = free.containsKey(other.name) ? take(unpaired, other.aliases) : -1;
      if (partner >= 0) {
        partners[partner] = i;
        free.remove(other.name);
      }
    }
    if (ofJavaType && !unpaired.isEmpty()) {
      pairBySpelling(unpaired, free, partners);
    }
    return partners;
  }

  /**
   * The index of the field that a step of a path names, or -1.
   *
   * @throws Fault if it could name two
   */
  public static int find(String step, List<FieldName> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (fields.get(i).name.equals(step)) {
        return i;
      }
    }
    return mayName(step, fields) ? pair(List.of(new FieldName(step)), fields, true)[0] : -1;
  }

  /** False if {@link #find} finds nothing, which is usual and which pairing is slow to tell. */
  public static boolean mayName(String step, List<FieldName> fields) {
    String spelling = plain(step);
    for (FieldName field : fields) {
      if (field.aliases.contains(step) || plain(field.name).equals(spelling)) {
        return true;
      }
    }
    return false;
  }

  /** The name less its case and underscores. */
  public static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }

  private static int take(Map<String, Integer> free, Collection<String> names) {
    for (String name : names) {
      Integer index = free.remove(name);
      if (index != null) {
        return index;
      }
    }
    return -1;
  }

  private static void pairBySpelling(
      Map<String, Integer> members, Map<String, Integer> fields, int[] partners) {
    Map<String, List<String>> fieldsBySpelling = bySpelling(fields.keySet());
    bySpelling(members.keySet())
        .forEach(
            (spelling, alike) -> {
              List<String> matches = fieldsBySpelling.get(spelling);
              if (matches == null) {
                return;
              }
              if (alike.size() > 1 || matches.size() > 1) {
                throw new Fault(
                    ("%s and the fields %s differ only in case and underscores, so it is unclear"
                            + " which is which. Use the exact name, or give it as an @Alias")
                        .formatted(sorted(alike), sorted(matches)));
              }
              partners[take(members, alike)] = take(fields, matches);
            });
  }

  private static Map<String, List<String>> bySpelling(Collection<String> names) {
    Map<String, List<String>> groups = new HashMap<>();
    names.forEach(name -> groups.computeIfAbsent(plain(name), any -> new ArrayList<>()).add(name));
    return groups;
  }

  private static String sorted(List<String> names) {
    return Arrays.toString(names.stream().sorted().toArray());
  }
}
