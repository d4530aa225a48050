package dev.carryover.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.json.regex.BoundedRegex;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.stream.Stream;

/** A pattern in the first line, and a text after it. There must be a verdict or a refusal, soon. */
final class JsonPatternTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "^([A-Za-z0-9+/]|=)*$\nQUJD=",
            "^(?!x)(?=a)(a+)+\\b[^]{2,3}?$\naaaaaaaa-",
            "(?<q>['\"])\\p{Letter}[\\w-.\\S]\\u{1F600}\\cJ\\k<q>(?<!a)\n'a",
            "(?i)\\A\\Q.\\E[a-z&&[^b]]++(|){2}\n.a")
        .map(text -> text.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", 2);
    if (lines.length < 2) {
      return false;
    }
    try {
      BoundedRegex pattern = BoundedRegex.of(lines[0]);
      pattern.matches(lines[1].strip());
      // Long enough to make the second matcher take over.
      pattern.matches(lines[1].strip().repeat(4000 / lines[1].concat(" ").length()));
      return true;
    } catch (Fault refused) {
      return false;
    }
  }
}
