package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.framed;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.json;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Patterns mean what ECMA-262 says, and none holds up a thread. */
class PatternsTest {
  private final Fixture topics = new Fixture();

  private void validate(String pattern, String text) {
    int id =
        topics.registry.register(
            "s", new SchemaText("JSON", "{\"pattern\":" + TextNode.valueOf(pattern) + "}"));
    read(
        topics.serde(JsonNode.class, "json.fail.invalid.schema", true),
        framed(id, TextNode.valueOf(text).toString().getBytes(UTF_8)));
  }

  private void assertTellsApart(String pattern, String matching, String other) {
    validate(pattern, matching);
    assertBadRecord(() -> validate(pattern, other), "\"pattern\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      quoteCharacter = '~',
      textBlock =
          """
      ^[^]*a$ ~\\na~ ~a\\n~
      ^a[]?$ a a]
      ^[^[]+$ a] a[
      ^[[\\]]$ [ a
      ^{a}{,2}$ {a}{,2} a
      ^[\\w-.]+$ a-. a,
      ^[a&&b]$ & c
      ^\\s$ \u00a0 \u0085
      ^[^\\S]$ \ufeff a
      ^.$ \u0085 ~\u2028~
      a\\b a\u00e9 ab
      ^\\u{1F600}\\uD83D\\uDE00$ \ud83d\ude00\ud83d\ude00 a
      ^\\_\\y\\cj$ ~_y\\n~ _y
      ^(?<the_quote>['"])?a\\k<the_quote>$ a 'a"
      ^(a|b)\\1$ bb ab
      ^[\\p{Letter}\\p{Decimal_Number}]\\p{Script=Greek}\\P{Alphabetic}$ 1\u03b1- 1a-
      (?<!a)b cb ab
      (?i)\\Aab\\z AB ABC
      ^[a-z&&[^b]]\\p{Alpha}++$ aa ba
      ^\\Q(.\\E[^]]$ (.a (.]
      """)
  void ecmaAndJavaSyntaxAreBothTaken(String pattern, String matching, String other) {
    assertTellsApart(pattern, matching.replace("\\n", "\n"), other.replace("\\n", "\n"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"^([A-Za-z0-9+/]|=)*$", "^(?!\\s)(?=a)(\\\\.|[^!])*$", "^(a+)+$", "^(.*a){20}$"})
  void longTextGetsItsVerdict(String pattern) {
    assertTellsApart(pattern, "a".repeat(40_000), "a".repeat(40_000) + "!");
  }

  @Test
  void backtrackingBeyondALinearMatcherIsCutShort() {
    for (String pattern :
        List.of(
            "^(.*a){20}\\1$",
            "(|)".repeat(60) + "(?<!a)(?!)",
            "(?i)" + "^?".repeat(60) + "(?!)",
            "(((){9999}){9999}){9999}(?!)")) {
      Fixture own = new Fixture();
      int id =
          own.registry.register(
              "s", new SchemaText("JSON", "{\"pattern\":" + TextNode.valueOf(pattern) + "}"));
      byte[] in = framed(id, json("'" + "a".repeat(60) + "!'").getBytes(UTF_8));

      assertBadRecord(
          () -> read(own.serde(JsonNode.class, "json.fail.invalid.schema", true), in), "pattern");
    }
  }

  @Test
  void textTooLongForEitherMatcherIsABadRecord() {
    assertBadRecord(() -> validate("^(a|bc)*\\1$", "a".repeat(900_000)), "too many steps");
  }

  @Test
  void patternThatIsNoneIsNamed() {
    assertThatThrownBy(() -> validate("(a", ""))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("the pattern (a is not valid");
  }
}
