package dev.carryover.json;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.json.Fixture.assertBadRecord;
import static dev.carryover.json.Fixture.body;
import static dev.carryover.json.Fixture.read;
import static dev.carryover.json.Fixture.republish;
import static dev.carryover.json.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.UnknownFields;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.Test;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** No number changes on its way. */
class NumbersTest {
  record Reading(float single, BigInteger large, UnknownFields unknown) {}

  record Narrow(int n, UnknownFields unknown) {}

  record Numbers(
      List<Double> doubles, List<Float> floats, List<Long> longs, UnknownFields unknown) {}

  private static final int SAMPLES = 100 * Integer.getInteger("seeds", 500);
  private static final ObjectMapper JSON =
      JsonMapper.builder().enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER).build();
  private static final ObjectMapper PACK = new ObjectMapper(new MessagePackFactory());
  private final Fixture topics = new Fixture();

  @Test
  void numbersArePrintedAsJacksonPrintsThemAndReadBack() throws IOException {
    Random random = new Random(1);
    List<Double> doubles = new ArrayList<>(List.of(0.0, -0.0, 1e-3, 1e7, 8388607.5));
    List<Long> longs = new ArrayList<>(List.of(Long.MIN_VALUE, Long.MAX_VALUE));
    for (int power = -12; power < 26; power++) {
      for (double edge : new double[] {Math.pow(2, power), Math.pow(10, power)}) {
        doubles.addAll(List.of(edge, Math.nextUp(edge), Math.nextDown(edge)));
        doubles.add((double) Math.nextDown((float) edge));
        longs.addAll(List.of((long) edge, (long) edge - 1, -(long) edge));
      }
    }
    for (int i = 0; i < SAMPLES; i++) {
      doubles.add(Math.scalb(random.nextDouble() - 0.5, random.nextInt(-10, 28)));
      doubles.add(random.nextInt(1 << random.nextInt(30)) / Math.pow(i % 2 * 8 + 2, i / 2 % 12));
      longs.add(random.nextLong() >> random.nextInt(64));
    }
    List<Float> floats = doubles.stream().map(Double::floatValue).toList();
    Serde<Numbers> serde = topics.serde(Numbers.class, "carryover.format", "json");
    byte[] out = write(serde, new Numbers(doubles, floats, longs, none()));

    assertThat(body(out))
        .isEqualTo(
            JSON.writeValueAsBytes(
                new TreeMap<>(Map.of("doubles", doubles, "floats", floats, "longs", longs))));
    assertThat(read(serde, out)).isEqualTo(new Numbers(doubles, floats, longs, none()));
  }

  @Test
  void decimalsNearTheMiddleOfTwoNeighboursAreRoundedAsJavaRoundsThem() {
    Random random = new Random(1);
    List<String> texts = new ArrayList<>();
    for (int i = 0; i < SAMPLES; i++) {
      double value = Math.scalb(random.nextDouble() - 0.5, random.nextInt(-8, 62));
      double gap = i % 2 == 0 ? Math.ulp(value) : Math.ulp((float) value);
      BigDecimal middle =
          new BigDecimal(i % 2 == 0 ? value : (float) value).add(new BigDecimal(gap / 2));
      texts.add(middle.round(new MathContext(random.nextInt(1, 21))).toPlainString());
    }
    Numbers read =
        read(
            topics.serde(Numbers.class),
            topics.message("{'doubles':%s,'floats':%1$s,'longs':[]}".formatted(texts)));

    assertThat(read.doubles()).isEqualTo(texts.stream().map(Double::valueOf).toList());
    assertThat(read.floats()).isEqualTo(texts.stream().map(Float::valueOf).toList());
  }

  @Test
  void floatIsRoundedOnce() {
    Serde<Reading> serde = topics.serde(Reading.class);

    assertThat(read(serde, topics.message("{'single':7.038531E-26,'large':1}")).single())
        .isEqualTo(Float.parseFloat("7.038531E-26"));
  }

  @Test
  void integerThatADoubleOnlyResemblesIsRefused() {
    Serde<Reading> serde = topics.serde(Reading.class, "carryover.format", "msgpack");
    Reading exact = new Reading(0, BigInteger.TEN.pow(22), none());

    assertThat(read(serde, write(serde, exact))).isEqualTo(exact);
    assertBadRecord(
        () -> write(serde, new Reading(0, BigInteger.TEN.pow(30), none())), "Reading.large");
  }

  @Test
  void zeroKeepsItsSign() throws IOException {
    byte[] in = topics.message("{'n':1,'z':-0.0}");
    byte[] packed =
        republish(topics.serde(Narrow.class, "carryover.format", "msgpack"), in, same -> same);

    assertThat(1 / read(topics.serde(JsonNode.class), in).get("z").doubleValue()).isNegative();
    assertThat(1 / PACK.readTree(body(packed)).get("z").doubleValue()).isNegative();
  }

  @Test
  void floatReplacedByADoubleOfTheSameDigitsHasChanged() throws IOException {
    byte[] in = topics.message("{}", PACK.writeValueAsBytes(Map.of("x", 0.1f)));

    assertThat(body(republish(topics.serde(ObjectNode.class), in, tree -> tree.put("x", 0.1))))
        .isEqualTo(PACK.writeValueAsBytes(Map.of("x", 0.1)));
  }

  @Test
  void unknownNumberThatNoTreeCanHoldIsStillComparedAndNamed() {
    Serde<Narrow> serde = topics.serde(Narrow.class);
    byte[] in = topics.message("{'n':1,'x':[1e99999]}");

    assertThat(read(serde, in))
        .isEqualTo(read(serde, in))
        .isNotEqualTo(read(serde, topics.message("{'n':1,'x':[2e99999]}")));
    assertThat(read(serde, in).unknown().names()).containsExactly("x");
  }
}
