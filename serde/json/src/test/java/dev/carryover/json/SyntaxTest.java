package dev.carryover.json;

import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.framed;
import static dev.carryover.json.Fixture.id;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.BadRecordException;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** Random and damaged bodies, with Jackson as the judge. */
class SyntaxTest {
  private static final ObjectMapper JSON =
      new ObjectMapper()
          .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
          .enable(
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
  private static final ObjectMapper PACK = new ObjectMapper(new MessagePackFactory());

  record Narrow(int n, UnknownFields unknown) {}

  record Text(String s, UnknownFields unknown) {}

  record Typed(
      @Nullable String s,
      @Nullable Long n,
      @Nullable Boolean b,
      @Nullable List<Double> list,
      @Nullable Map<String, String> map,
      @Nullable Typed inner,
      UnknownFields unknown) {}

  private final Fixture topics = new Fixture();
  private final Random random = new Random(1);
  private final int any = id(topics.message("{}"));

  private String string() {
    List<String> pieces = List.of("a", "bcdefgh", "\"", "\\", "\n", "é", "😀", "{", "[", " ");
    return random
        .ints(random.nextInt(12), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }

  private ObjectNode object(int depth) {
    ObjectNode object = JSON.createObjectNode();
    for (int i = random.nextInt(depth == 0 ? 20 : 4); i > 0; i--) {
      object.set(string(), value(depth + 1));
    }
    return object;
  }

  private JsonNode value(int depth) {
    return switch (random.nextInt(depth > 2 ? 5 : 7)) {
      case 0 -> NullNode.getInstance();
      case 1 -> BooleanNode.valueOf(random.nextBoolean());
      case 2 -> LongNode.valueOf(random.nextLong() >> random.nextInt(64));
      case 3 -> DoubleNode.valueOf(random.nextInt(1000) / 8.0);
      case 4 -> TextNode.valueOf(string());
      case 5 -> object(depth);
      default ->
          JSON.createArrayNode()
              .addAll(
                  Stream.generate(() -> value(depth + 1))
                      .limit(random.nextInt(depth == 1 ? 20 : 3))
                      .toList());
    };
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changingOnePropertyGivesWhatJacksonWrites(boolean packed) throws IOException {
    Serde<Narrow> records = topics.serde(Narrow.class);
    Serde<ObjectNode> trees = topics.serde(ObjectNode.class);
    for (int i = 0; i < 300; i++) {
      ObjectNode tree = object(0).put("n", 1).setAll(object(1));
      byte[] in =
          framed(
              any,
              packed
                  ? PACK.writeValueAsBytes(tree)
                  : JSON.writeValueAsString(tree).getBytes(UTF_8));
      tree.put("n", 2);
      byte[] expected =
          framed(
              any,
              packed
                  ? PACK.writeValueAsBytes(tree)
                  : JSON.writeValueAsString(tree).getBytes(UTF_8));

      assertThat(republish(records, in, old -> new Narrow(2, old.unknown()))).isEqualTo(expected);
      assertThat(republish(trees, in, old -> old.put("n", 2))).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"", "\\", "\0", "\u001f", "\u007f", "\u00e9", "\u0122", " ", "!", "#"})
  void specialLetterIsFoundAnywhereInAText(String special) throws IOException {
    Serde<Text> serde = topics.serde(Text.class, "carryover.format", "json");
    for (int length = 0; length < 42; length++) {
      for (int at = 0; at <= length; at++) {
        Text text =
            new Text("a".repeat(at) + special + "b".repeat(length - at), UnknownFields.none());
        byte[] out = write(serde, text);

        assertThat(body(out)).isEqualTo(JSON.writeValueAsBytes(Map.of("s", text.s())));
        assertThat(read(serde, out)).isEqualTo(text);
      }
    }
  }

  @Test
  void damagedJsonIsRefusedExactlyIfJacksonRefusesIt() throws IOException {
    Serde<JsonNode> serde = topics.serde(JsonNode.class);
    String damage = "{}[]\",:\\019-+./ua \t\1";
    int refused = 0;
    for (int i = 0; i < 3000; i++) {
      String text = object(1).put("n", -10.5).toString().replaceAll("[^ -~]", "x");
      byte[] body = text.getBytes(UTF_8);
      body[random.nextInt(body.length)] = (byte) damage.charAt(random.nextInt(damage.length()));
      JsonNode expected;
      try {
        expected = JSON.readTree(body);
      } catch (IOException e) {
        assertBadRecord(() -> read(serde, framed(any, body)), "(byte ");
        refused++;
        continue;
      }
      assertThat(JSON.readTree(read(serde, framed(any, body)).toString())).isEqualTo(expected);
    }
    assertThat(refused).isBetween(1, 2999);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "{'properties':{'s':{},'t':{},'n':{},'u':{},'inner':{'$ref':'#'}}}"})
  void recordTakesNoDamagedJsonThatATreeRefuses(String schema) throws IOException {
    Serde<Typed> records = topics.serde(Typed.class, "json.fail.invalid.schema", false);
    Serde<JsonNode> trees = topics.serde(JsonNode.class);
    int id = id(topics.message(schema, "{}"));
    String members =
        "'s':'a\\n\u00e9','t':true,'n':-10,'u':[0.5,{'s':1,'t':2}],'b':false,'list':[10.25,null,1e2]";
    byte[] whole =
        Fixture.json("{%s, 'map':{'s':'x','t':null},'inner':{%1$s}}".formatted(members))
            .getBytes(UTF_8);
    String damage = "{}[]\",:\\01-.estun \1\u00ff";
    int taken = 0;
    for (int at = 0; at < whole.length; at++) {
      byte[] cut = framed(id, Arrays.copyOf(whole, at));
      assertBadRecord(() -> read(records, cut), "(byte ");
      for (int next : damage.chars().toArray()) {
        byte[] in = framed(id, whole);
        in[5 + at] = (byte) next;
        Typed old;
        try {
          old = read(records, in);
        } catch (BadRecordException refused) {
          continue;
        }
        taken++;
        assertThat(read(trees, in).isObject()).isTrue();
        var expected = (ObjectNode) JSON.readTree(body(in));
        var changed =
            new Typed("new", old.n(), old.b(), old.list(), old.map(), old.inner(), old.unknown());
        assertThat(JSON.readTree(body(write(records, changed))))
            .isEqualTo(expected.put("s", "new"));
      }
    }
    assertThat(taken).isGreaterThan(whole.length);
  }

  @Test
  void damagedMessagePackIsABadRecordOrIsForwardedWhole() throws IOException {
    Serde<Narrow> serde = topics.serde(Narrow.class);
    int forwarded = 0;
    for (int i = 0; i < 3000; i++) {
      byte[] body = PACK.writeValueAsBytes(object(1).put("n", 1));
      body[random.nextInt(body.length)] = (byte) random.nextInt();
      try {
        assertThat(body(republish(serde, framed(any, body), same -> same))).isEqualTo(body);
        forwarded++;
      } catch (BadRecordException e) {
        assertThat(e).hasMessageContaining("schema id").hasNoCause();
      }
    }
    assertThat(forwarded).isBetween(1, 2999);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      {'n':1,'n':2}                                | duplicate key
      {'n':1,'x':[{'secret':1,'secre\\u0074':2}]}  | duplicate key
      {'n':1} secret                               | bytes after the value
      {'n':'secret'}                               | expected a number, and found a string
      {'n':1.5}                                    | has a fraction
      {'n':2147483648}                             | 32 bits
      {'n':1e999999999}                            | exponent
      {'n':null}                                   | primitive
      {}                                           | Narrow.n: the property is missing
      null                                         | tombstone
      """)
  void badJsonSaysWhatIsWrong(String body, String problem) {
    assertBadRecord(() -> read(topics.serde(Narrow.class), topics.message(body)), problem);
  }

  @ParameterizedTest
  @CsvSource({
    "82a16e01a16e02, duplicate key",
    "810102, not a string",
    "81a16ed40000, extension",
    "ddffffffff, impossible",
    "81a1ff01, UTF-8",
    "7b22ff223a317d, UTF-8"
  })
  void badBytesSayWhatIsWrong(String hex, String problem) {
    assertBadRecord(
        () -> read(topics.serde(Narrow.class), framed(any, HexFormat.of().parseHex(hex))), problem);
  }

  @Test
  void unknownValuesAreBoundByTheNestingLimitToo() {
    byte[] in = topics.message("{'n':1,'x':" + "[".repeat(100_000));

    assertBadRecord(() -> read(topics.serde(Narrow.class), in), "more than 1000 deep");
  }
}
