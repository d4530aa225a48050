package dev.carryover.avro.random;

import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.avro.Schema;

/**
 * Gives the schemas of {@link RandomSchemas} the names, defaults and properties that trip tools up.
 */
final class Awkward {
  private static final List<String> NAMES =
      List.of("unit-price", "9", "é", "class", "a b", "$", "q\\\"", "_");
  private static final List<String> PROPERTIES =
      List.of(
          "\"doc\":\"*/ \\\" \\u0000 \\\\\"",
          "\"x\":null",
          "\"connect.parameters\":{\"type\":[\"b\",\"a\"],\"aliases\":[2,1],\"default\":{}}",
          "\"aliases\":[\"old-name\"]",
          "\"logicalType\":\"nobody-knows\"",
          "\"big\":9223372036854775807,\"small\":1.5E-7");

  private Awkward() {}

  /** A name changes in the same way in every schema of one seed. */
  static Schema of(Schema schema, int seed) {
    Random random = new Random(seed);
    String text =
        schema
            .toString()
            .replace("\"random", "\"" + pick(List.of("my-shop.public", "shop.9", "random"), random))
            .replace("\"A\"", "\"" + pick(NAMES, random) + "\"")
            .replace("\"default\":\"default\"", "\"default\":\"é\\\"\\u0000\"")
            .replace("\"default\":7", "\"default\":-2147483648")
            .replace(
                "\"double\",\"default\":1.5",
                "\"double\",\"default\":"
                    + pick(List.of("\"NaN\"", "\"-Infinity\"", "-0.0"), random));
    text =
        replace(
            text,
            "\"type\":\"(record|enum|fixed)\",\"name\":\"([REX]\\d+)\"",
            found ->
                found.group()
                    + ","
                    + pick(PROPERTIES, random).replace("old-name", "old-" + found.start()));
    text =
        replace(
            text,
            "\"name\":\"tag\"",
            found -> found.group() + "," + pick(PROPERTIES.subList(0, 4), random));
    text =
        replace(
            text,
            "\"[fREX](\\d+)",
            found ->
                "\""
                    + NAMES.get((seed + Integer.parseInt(found.group(1))) % NAMES.size())
                    + found.group().substring(1));
    return Oracle.parse(text);
  }

  private static String replace(String text, String regex, Function<MatchResult, String> with) {
    return Pattern.compile(regex)
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(with.apply(found)));
  }

  private static String pick(List<String> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
