package dev.carryover.thrift;

import static dev.carryover.UnknownFields.none;
import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.BadRecordException;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.thrift.Libthrift.Fields;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What is copied from a message, or decoded late, is still what the application sees. */
@ParameterizedClass
@ValueSource(booleans = {true, false})
class CopiedBytesTest {
  @Parameter boolean compact;
  private final Topics topics = new Topics();

  record Series(@Tag(1) List<Long> counts, @Tag(2) List<String> names, UnknownFields unknown) {}

  private static final String SERIES =
      "struct Series { 1: list<i64> counts, 2: list<string> names, 3: list<i32> extra }";
  private static final List<Long> COUNTS = List.of(3L, -1L << 50, 1L, Long.MAX_VALUE, 2L);
  private static final Fields A_SERIES = struct(1, COUNTS, 2, List.of("a", ""), 3, List.of(7));

  private Series series() {
    return topics.read(Series.class, topics.record(SERIES, A_SERIES, compact));
  }

  @Test
  void everyWayToChangeAListIsWritten() {
    List<Consumer<List<Long>>> changes =
        List.of(
            list -> list.forEach(any -> {}),
            list -> list.add(9L),
            list -> list.set(1, 9L),
            list -> list.remove(0),
            list -> list.remove(1L),
            list -> list.addAll(1, COUNTS),
            list -> list.removeIf(count -> count > 1),
            list -> list.retainAll(List.of(1L)),
            list -> list.replaceAll(count -> count / 2),
            list -> list.subList(1, 3).clear(),
            Collections::sort,
            Collections::reverse,
            list -> {
              Iterator<Long> each = list.iterator();
              each.next();
              each.remove();
              list.set(1, 8L);
              assertThat(List.of(each.next(), each.next())).containsExactly(-1L << 50, 8L);
            });
    for (Consumer<List<Long>> change : changes) {
      List<Long> expected = new ArrayList<>(COUNTS);
      Series series = series();
      change.accept(expected);
      change.accept(series.counts());

      assertThat(topics.arrives(series)).isEqualTo(A_SERIES.with(1, expected));
      assertThat(series.counts()).isEqualTo(expected);
    }
  }

  record Counts(@Tag(5) List<Long> counts, UnknownFields unknown) {}

  @Test
  void aListMovesToAnotherMessageTypeOrProtocol() {
    Fields other = A_SERIES.with(1, List.of(5L));
    Series host = topics.read(Series.class, topics.record(SERIES, other, !compact));
    List<Long> counts = series().counts();

    assertThat(topics.arrives(new Series(counts, host.names(), host.unknown())))
        .isEqualTo(A_SERIES);
    assertThat(topics.arrives(new Counts(counts, none()))).isEqualTo(struct(5, COUNTS));
  }

  @Test
  void aListOutlivesTheCallersBufferAndSerializesAsAnyOther() throws Exception {
    byte[] in = topics.record(SERIES, A_SERIES, compact);
    Series series = topics.read(Series.class, in);
    Arrays.fill(in, (byte) 1);
    var bytes = new ByteArrayOutputStream();
    new ObjectOutputStream(bytes).writeObject(series.names());

    assertThat(series.counts()).containsExactlyElementsOf(COUNTS);
    assertThat(new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
        .isEqualTo(List.of("a", ""))
        .isInstanceOf(ArrayList.class);
  }

  @Test
  void aBadElementFailsTheRead() {
    byte[] in = topics.record(SERIES, A_SERIES.with(2, List.of("a", "\u00ff")), compact);

    assertThatThrownBy(() -> topics.read(Series.class, in))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("Series.names[1]", "not UTF-8");
  }

  @Test
  void soDoesARecordThatEndsAnywhereEarly() {
    byte[] in = topics.record(SERIES, A_SERIES, compact);
    for (int length = 7; length < in.length; length++) {
      byte[] cut = Arrays.copyOf(in, length);
      assertThatThrownBy(() -> topics.read(Series.class, cut)).hasMessageContaining("truncated");
    }
  }

  record Card(@Tag(1) String number, @Tag(2) long limit, UnknownFields unknown) {
    Card {
      number = "*" + number.substring(number.length() - 2);
      limit = Math.min(limit, 100);
    }
  }

  @Test
  void whatAConstructorChangedIsNotCopied() {
    String idl = "struct Card { 1: string number, 2: i64 limit, 3: bool gold }";
    byte[] in = topics.record(idl, struct(1, "123456", 2, 500L, 3, true), compact);

    assertThat(topics.arrives(topics.read(Card.class, in)))
        .isEqualTo(struct(1, "*56", 2, 100L, 3, true));
  }

  record Sparse(
      @Tag(2) @Nullable Boolean flag,
      @Tag(3) @Nullable List<Boolean> flags,
      @Tag(40) @Nullable String text,
      @Tag(300) @Nullable Sparse next,
      @Tag(32000) @Nullable Double last,
      UnknownFields unknown) {}

  private static final String SPARSE =
      """
      struct Sparse {
        1: i16 a, 2: bool flag, 3: list<bool> flags, 4: bool b, 40: string text, 64: i64 c,
        300: Sparse next, 9000: string d, 32000: double last
      }
      """;

  /** Any of the fields, and one that the schema lacks. Every third is out of order. */
  private static Fields sparse(Random random, int depth) {
    Map<Integer, Object> all = new TreeMap<>(Map.of(1, (short) 1, 4, false, 7, "?", 64, 5L));
    all.putAll(Map.of(2, random.nextBoolean(), 3, List.of(random.nextBoolean(), true)));
    all.putAll(Map.of(40, "x".repeat(random.nextInt(40)), 9000, "d", 32000, random.nextDouble()));
    if (depth > 0) {
      all.put(300, sparse(random, depth - 1));
    }
    List<Integer> ids = new ArrayList<>(all.keySet());
    ids.removeIf(any -> random.nextInt(4) == 0);
    if (random.nextInt(3) == 0) {
      Collections.shuffle(ids, random);
    }
    Fields fields = struct();
    for (int id : ids) {
      fields = fields.with(id, all.get(id));
    }
    return fields;
  }

  @Test
  void anyMixOfFieldsIsReadAndChangedAsLibthriftHasIt() {
    Random random = new Random(1);
    for (int i = 0; i < 300; i++) {
      Fields in = sparse(random, 2);
      Sparse read = topics.read(Sparse.class, topics.record(SPARSE, in, compact));
      Boolean flag = random.nextInt(4) == 0 ? null : random.nextBoolean();
      String text = random.nextBoolean() ? read.text() : "y".repeat(random.nextInt(200));
      Sparse changed =
          new Sparse(flag, read.flags(), text, read.next(), read.last(), read.unknown());

      assertThat(Arrays.asList(read.flag(), read.flags(), read.text(), read.last()))
          .isEqualTo(IntStream.of(2, 3, 40, 32000).mapToObj(in.byId()::get).toList());
      assertThat(topics.write(read)).isEqualTo(topics.record(SPARSE, in, compact));
      assertThat(topics.arrives(changed)).isEqualTo(in.with(2, flag).with(40, text));
    }
  }

  @Test
  void eachFieldOfAWideStructCanChange() {
    String idl =
        IntStream.rangeClosed(1, 70)
            .mapToObj(id -> id + ": i32 f" + id)
            .collect(Collectors.joining(", ", "struct Wide {", "}"));
    Fields in = struct(IntStream.range(2, 142).mapToObj(i -> i / 2).toArray());
    ThriftStruct wide = topics.read(ThriftStruct.class, topics.record(idl, in, compact));

    for (int id = 1; id <= 70; id++) {
      assertThat(topics.write(wide.with("f" + id, -id)))
          .isEqualTo(topics.record(idl, in.with(id, -id), compact));
    }
  }
}
