package dev.carryover.generator;

import static java.util.stream.Collectors.joining;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import javax.lang.model.SourceVersion;

/**
 * Hands out the names of one scope. They consist of ASCII letters, digits and underscores, whatever
 * the schema says, and differ in more than case, since some are the names of files.
 */
final class Identifiers {
  private static final int MAX_LENGTH = 100;
  private static final Pattern ACCENTS = Pattern.compile("\\p{M}");
  private static final Pattern WORD = Pattern.compile("[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z0-9]+");
  private static final Pattern TYPE = Pattern.compile("[A-Z][A-Z0-9]*[a-z][A-Za-z0-9]*");
  private static final Pattern MEMBER = Pattern.compile("[a-z][A-Za-z0-9]*");
  private static final Pattern CONSTANT = Pattern.compile("[A-Z][A-Z0-9_]*");

  /** A record cannot have a component with the name of one of these methods. */
  private static final Set<String> OF_OBJECT =
      Set.of(
          "clone", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

  /** Types that the generated code must be able to name simply, and files that Windows refuses. */
  private static final Pattern RESERVED_TYPE =
      Pattern.compile(
          "String|Object|Any|Boolean|Byte|Short|Int|Integer|Long|Float|Double|UnknownFields|ChronoUnit"
              + "|Con|Prn|Aux|Nul|(Com|Lpt)[0-9]");

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> suffixes = new HashMap<>();

  /** Such as {@code OrderLine} for {@code order_line}. */
  static String type(String name) {
    String spelled = TYPE.matcher(name).matches() ? name : capitalised(words(name, "type"));
    return cut(RESERVED_TYPE.matcher(spelled).matches() ? spelled + "Type" : spelled);
  }

  /** Such as {@code orderId} for {@code ORDER_ID}, and {@code class_} for {@code class}. */
  static String member(String name) {
    String spelled = name;
    if (!MEMBER.matcher(name).matches()) {
      List<String> words = words(name, "field");
      spelled = words.get(0) + capitalised(words.subList(1, words.size()));
    }
    return cut(
        SourceVersion.isKeyword(spelled) || OF_OBJECT.contains(spelled) ? spelled + "_" : spelled);
  }

  /** Such as {@code IN_TRANSIT} for {@code in-transit}. */
  static String constant(String name) {
    return cut(
        CONSTANT.matcher(name).matches()
            ? name
            : String.join("_", words(name, "value")).toUpperCase(Locale.ROOT));
  }

  /** The first of the names that is free, or else the first with a number after it. */
  String claim(String... wishes) {
    for (String wish : wishes) {
      if (taken.add(wish.toLowerCase(Locale.ROOT))) {
        return wish;
      }
    }
    String numbered;
    do {
      numbered = wishes[0] + (suffixes.merge(wishes[0], 1, Integer::sum) + 1);
    } while (!taken.add(numbered.toLowerCase(Locale.ROOT)));
    return numbered;
  }

  /** An identifier for each name. A name that needs no respelling keeps it. */
  Map<String, String> claimAll(List<String> names, UnaryOperator<String> spelling) {
    Map<String, String> claimed = new HashMap<>();
    names.stream()
        .filter(name -> spelling.apply(name).equals(name))
        .forEach(name -> claimed.put(name, claim(name)));
    names.forEach(name -> claimed.computeIfAbsent(name, any -> claim(spelling.apply(name))));
    return claimed;
  }

  /** In lower case. The filler goes in front if they would not begin with a letter. */
  private static List<String> words(String name, String filler) {
    String plain =
        ACCENTS.matcher(Normalizer.normalize(cut(name), Normalizer.Form.NFKD)).replaceAll("");
    List<String> words = new ArrayList<>();
    WORD.matcher(plain).results().forEach(word -> words.add(word.group().toLowerCase(Locale.ROOT)));
    if (words.isEmpty() || Character.isDigit(words.get(0).charAt(0))) {
      words.add(0, filler);
    }
    return words;
  }

  private static String capitalised(List<String> words) {
    return words.stream()
        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
        .collect(joining());
  }

  private static String cut(String name) {
    return name.substring(0, Math.min(name.length(), MAX_LENGTH));
  }
}
