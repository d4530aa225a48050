package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.text;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** Writing copies only what is as it was read, however the application changed the rest. */
class ChangesTest {
  private static final int SEEDS = Integer.getInteger("seeds", 300);
  private static final String SCHEMA =
      "{'properties':{'name':{'type':'string'},'x':{},'tags':{},'data':{},'labels':{},'parts':{'items':{'$ref':'#'}}}}";

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Part(
      @Nullable String name,
      List<String> tags,
      byte[] data,
      Map<String, String> labels,
      List<Part> parts,
      UnknownFields unknown) {}

  record Loud(String name, List<String> tags, UnknownFields unknown) {
    Loud {
      name = name.toUpperCase(Locale.ROOT);
      Collections.sort(tags);
    }
  }

  record Item(int n, UnknownFields unknown) {}

  record Bag(Set<Item> items, UnknownFields unknown) {}

  record Consent(boolean given, UnknownFields unknown) {}

  record Chain(@Nullable Chain nextLink, UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void randomChangesGiveWhatTheyGiveInATree(boolean packed, boolean declared) throws IOException {
    ObjectMapper mapper = packed ? new ObjectMapper(new MessagePackFactory()) : new ObjectMapper();
    Serde<Part> serde = topics.serde(Part.class);
    for (int seed = 0; seed < SEEDS; seed++) {
      ObjectNode tree = part(mapper, 0);
      byte[] in = topics.message(declared ? SCHEMA : "{}", mapper.writeValueAsBytes(tree));
      Part part = read(serde, in);
      Arrays.fill(in, (byte) 0);

      byte[] out = write(serde, changed(part, tree));

      assertThat(mapper.readTree(body(out)))
          .isEqualTo(mapper.readTree(mapper.writeValueAsBytes(tree)));
    }
  }

  private ObjectNode part(ObjectMapper mapper, int depth) {
    ObjectNode part = mapper.createObjectNode();
    List<String> keys = new ArrayList<>(List.of("name", "x", "tags", "data", "labels", "parts"));
    if (random.nextBoolean()) {
      Collections.shuffle(keys, random);
    }
    keys.remove(random.nextInt(4) == 0 ? "name" : "");
    for (String key : keys) {
      switch (key) {
        case "tags" -> part.putArray(key).add("a").add("b");
        case "data" -> part.put(key, new byte[] {1, 2});
        case "labels" -> part.putObject(key).put("k", "v");
        case "parts" ->
            part.putArray(key)
                .addAll(
                    IntStream.range(0, random.nextInt(4 - depth))
                        .mapToObj(i -> part(mapper, depth + 1))
                        .toList());
        default -> part.put(key, "v" + random.nextInt());
      }
    }
    return part;
  }

  /** Makes the same changes to both. */
  private Part changed(Part part, ObjectNode tree) {
    ArrayNode parts = tree.withArray("parts");
    for (int i = 0; i < parts.size(); i++) {
      part.parts().set(i, changed(part.parts().get(i), (ObjectNode) parts.get(i)));
    }
    String name = part.name();
    for (int i = random.nextInt(3); i > 0; i--) {
      switch (random.nextInt(parts.isEmpty() ? 5 : 8)) {
        case 0 -> {
          name = "changed";
          tree.put("name", name);
        }
        case 1 -> {
          name = null;
          tree.remove("name");
        }
        case 2 -> {
          part.tags().set(1, "c");
          tree.withArray("tags").set(1, "c");
        }
        case 3 -> {
          part.data()[0]++;
          tree.put("data", part.data().clone());
        }
        case 4 -> {
          part.labels().put("k", "w");
          tree.withObjectProperty("labels").put("k", "w");
        }
        case 5 -> {
          part.parts().add(part.parts().remove(0));
          parts.add(parts.remove(0));
        }
        case 6 -> {
          part.parts().add(part.parts().get(0));
          parts.add(parts.get(0));
        }
        default -> {
          part.parts().remove(0);
          parts.remove(0);
        }
      }
    }
    return new Part(name, part.tags(), part.data(), part.labels(), part.parts(), part.unknown());
  }

  @Test
  void whatAConstructorChangesIsWritten() {
    byte[] in = topics.message("{'name':'a','x':1,'tags':['b','a']}");

    assertThat(text(republish(topics.serde(Loud.class), in, same -> same)))
        .isEqualTo("{'name':'A','x':1,'tags':['a','b']}");
  }

  @Test
  void recordsAreComparedWhileTheirBodyIsStillBeingRead() {
    Serde<Bag> serde = topics.serde(Bag.class);
    byte[] in = topics.message("{'items':[{'n':1,'x':1},{'n':1,'x':2}],'y':{}}");

    assertThat(read(serde, in).items()).hasSize(2);
    assertThat(republish(serde, in, same -> same)).isEqualTo(in);
    assertBadRecord(() -> read(serde, topics.message("{'items':[{'n':1}],'y':{]}")), "not JSON");
  }

  @Test
  void falseIsValidatedAfterStoringThoughItIsWhatStandsForAKnownValueThere() {
    Serde<Consent> serde = topics.serde(Consent.class);
    byte[] in =
        topics.message(
            "{'properties':{'given':{'const':true},'x':{'const':true}}}",
            "{'given':true,'x':false}");
    UnknownFields restored = UnknownFields.restore(read(serde, in).unknown().store());

    assertThat(write(serde, new Consent(true, restored))).isEqualTo(in);
    assertBadRecord(() -> write(serde, new Consent(false, restored)), "Consent.given", "const");
  }

  @Test
  void commaBeforeTheEndIsNotTakenForTruncation() {
    Serde<Item> serde = topics.serde(Item.class);

    assertBadRecord(() -> read(serde, topics.message("{'n':1,'x':[1,]}")), "expected a value");
    assertBadRecord(() -> read(serde, topics.message("{'n':1,'x':nu")), "truncated");
  }

  @Test
  void threadsMayShareAValue() {
    Serde<Loud> serde = topics.serde(Loud.class);
    Serde<JsonNode> trees = topics.serde(JsonNode.class);
    byte[] in = topics.message("{'name':'A','x':1,'tags':['b','a']}");
    for (int i = 0; i < SEEDS; i++) {
      Loud shared = read(serde, in);

      assertThat(IntStream.range(0, 4).parallel().mapToObj(each -> write(serde, shared)))
          .allMatch(out -> text(out).equals("{'name':'A','x':1,'tags':['a','b']}"))
          .allMatch(out -> read(trees, out).has("x"));
    }
  }

  @Test
  void valueThatGrowsBeyondTheNestingLimitIsRefused() {
    Serde<Chain> serde = topics.serde(Chain.class, "json.fail.invalid.schema", false);
    byte[] in = topics.message("{'nextLink':".repeat(999) + "{}" + "}".repeat(999));

    assertThat(republish(serde, in, same -> same)).isEqualTo(in);
    assertBadRecord(() -> republish(serde, in, old -> new Chain(old, none())), "1000 deep");
  }
}
