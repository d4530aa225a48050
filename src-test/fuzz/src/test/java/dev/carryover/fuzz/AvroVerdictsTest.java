package dev.carryover.fuzz;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.avro.schema.AvroRules;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.SchemaCompatibility;
import org.junit.jupiter.api.Test;

/** Our resolution of names and our compatibility check stand in for Apache Avro's slow ones. */
class AvroVerdictsTest {
  private static final int SEEDS = Integer.getInteger("seeds", 5000);

  /** One seed gives schemas of one outline, in which the noise changes a few details. */
  private record Dice(Random outline, Random noise, List<String> names) {
    String pick(String... choices) {
      int usual = outline.nextInt(choices.length);
      return choices[noise.nextInt(8) == 0 ? noise.nextInt(choices.length) : usual];
    }

    String type(int depth) {
      return switch (outline.nextInt(depth == 0 ? 4 : 9)) {
        case 0 -> "'" + pick("int", "long", "float", "double", "string", "bytes", "null") + "'";
        case 1 -> "'" + pick("a.T0", "a.T1", "a.T2") + "'"; // It may stand later, or nowhere.
        case 2 -> named("fixed", "'size':" + pick("1", "2"));
        case 3 -> named("enum", "'symbols':" + pick("['A']", "['A','B']", "['B'],'default':'B'"));
        case 4 -> "{'type':'array','items':" + type(depth - 1) + "}";
        case 5 -> "{'type':'map','values':" + type(depth - 1) + "}";
        case 6 -> pick("[%s,%s]", "[%2$s,'null',%1$s]", "%s").formatted(type(0), record(depth));
        default -> record(depth);
      };
    }

    String record(int depth) {
      String type = named("record", "'fields':[%s]");
      return type.formatted(
          IntStream.range(0, 1 + outline.nextInt(3))
              .mapToObj(i -> field(i, depth - 1))
              .collect(joining(",")));
    }

    String field(int position, int depth) {
      String name = pick("'f%d'", "'g%d'", "'h%1$d','aliases':['f%1$d']").formatted(position);
      return "{'name':%s,'type':%s%s}".formatted(name, type(depth), pick("", ",'default':0"));
    }

    String named(String kind, String rest) {
      String name = "'a.T%d'";
      if (noise.nextInt(12) == 0) {
        name = List.of("'b.T%d'", "'U%d'", "'V%1$d','aliases':['a.T%1$d']").get(noise.nextInt(3));
      }
      names.add(name.formatted(names.size()));
      return "{'type':'%s','z':1.0,'name':%s,%s}"
          .formatted(kind, names.get(names.size() - 1), rest);
    }
  }

  private final SchemaRules rules = new AvroRules();

  @Test
  void textsAndVerdictsAreApacheAvros() {
    List<Boolean> verdicts = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      Source reader = schema(seed, 0);
      Source writer = schema(seed, 1);
      Schema read;
      Schema written;
      try {
        read = new Schema.Parser().setValidateDefaults(false).parse(reader.text());
        written = new Schema.Parser().setValidateDefaults(false).parse(writer.text());
      } catch (AvroRuntimeException | IllegalStateException | NullPointerException invalid) {
        continue;
      }
      assertThat(rules.canonical(reader, false)).isEqualTo(read.toString());
      boolean isCompatible =
          SchemaCompatibility.checkReaderWriterCompatibility(read, written)
              .getResult()
              .getIncompatibilities()
              .isEmpty();
      assertThat(rules.incompatibilities(reader, writer).isEmpty())
          .as("%s reads %s", read, written)
          .isEqualTo(isCompatible);
      verdicts.add(isCompatible);
    }
    assertThat(verdicts).filteredOn(yes -> yes).hasSizeGreaterThan(SEEDS / 10);
    assertThat(verdicts).filteredOn(yes -> !yes).hasSizeGreaterThan(SEEDS / 10);
  }

  private static Source schema(int seed, int version) {
    Random seeds = new Random(seed * 0x9E3779B97F4A7C15L);
    var dice =
        new Dice(
            new Random(seeds.nextLong()),
            new Random(seeds.nextLong() * (version + 1)),
            new ArrayList<>());
    return new Source(dice.record(3).replace('\'', '"'), Map.of());
  }

  @Test
  void aTypeThatPassedOnlyWhileAFailingOneWasAssumedIsJudgedAgain() {
    String reader =
        """
        {"type":"record","name":"a.T","fields":[{"name":"f1","default":null,"type":["null",
          {"type":"record","name":"b.T","fields":[
            {"name":"f1","default":null,"type":{"type":"record","name":"b.U","fields":[
              {"name":"f1","type":["null",{"type":"record","name":"a.U","fields":[]},"b.T"]}]}},
            {"name":"f2","type":"int"}]},
          "b.U","a.T"]}]}""";
    String writer =
        """
        {"type":"record","name":"a.T","fields":[{"name":"f1","default":null,"type":["null","a.T",
          {"type":"record","name":"b.T","fields":[{"name":"f1","type":"a.T","default":null}]},
          {"type":"record","name":"a.U","fields":[{"name":"f1","type":["null","b.T","a.U"]}]}]}]}""";

    assertThat(rules.incompatibilities(new Source(reader, Map.of()), new Source(writer, Map.of())))
        .isNotEmpty();
  }
}
