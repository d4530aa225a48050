package dev.carryover.contract;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.CarryoverSerde;
import dev.carryover.Decimal;
import dev.carryover.Omit;
import dev.carryover.Precision;
import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;
import java.math.BigDecimal;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Corners of what a class means. Core decides them for all formats, so one format shows them. */
class ModelTest {
  private static final UnknownFields NONE = UnknownFields.none();

  @AutoClose private final Topics topics = new Topics(Oracle.AVRO);

  static class Base {
    String kind = "base";
    long version = 1;
    UnknownFields unknown;
  }

  static class Initialised extends Base {
    String fixed = "EUR";
    BigDecimal price = BigDecimal.TEN;
    List<String> empty = new ArrayList<>();
    List<String> filled = new ArrayList<>();
    String computed = String.valueOf(System.nanoTime());
    String either = version > 0 ? "a" : "b";
    String conditional;

    Initialised() {
      this(true);
    }

    Initialised(boolean isLocal) {
      kind = "special";
      filled.add("x");
      if (isLocal) {
        conditional = "here";
      }
    }
  }

  @Test
  void onlyWhatEveryInstanceStartsWithIsADefault() {
    String defaults =
        schemaOf(new Initialised()).getFields().stream()
            .filter(field -> field.defaultVal() != Schema.NULL_VALUE)
            .map(Schema.Field::name)
            .collect(joining(" "));

    assertThat(defaults).isEqualTo("version fixed price empty");
  }

  static class Keyed<K> {
    final K id;
    UnknownFields unknown;

    Keyed(K id) {
      this.id = id;
    }
  }

  static class Account extends Keyed<String> {
    String settlement = "secret";

    Account(String id) {
      super(id);
    }

    @Omit
    String settlement() {
      return settlement;
    }
  }

  @Test
  void constructorPassesAnArgumentToAGenericSuperclass() {
    byte[] out = topics.write("out", new Account("a1"));

    assertThat(topics.show(out)).isEqualTo("id=a1");
    assertThat(topics.read(Account.class, out).id).isEqualTo("a1");
  }

  static final class Timeout {
    final long millis;
    UnknownFields unknown;

    private Timeout(Builder builder) {
      millis = builder.millis;
    }

    static final class Builder {
      private long millis;

      Builder millis(long more) {
        millis += more + 1;
        return this;
      }
    }
  }

  @Test
  void classWithABuilderIsReadWithoutItsMethods() {
    byte[] out = topics.write("out", new Timeout(new Timeout.Builder().millis(4)));

    assertThat(topics.read(Timeout.class, out).millis).isEqualTo(5);
  }

  record Chain<T>(T value, @Nullable Chain<@Nullable T> next, UnknownFields unknown) {}

  record Chains(Chain<String> first, UnknownFields unknown) {}

  @Test
  void nullableTypeArgumentMakesAnotherType() {
    var value = new Chains(new Chain<>("a", new Chain<>(null, null, NONE), NONE), NONE);

    assertThat(topics.read(Chains.class, topics.write("out", value))).isEqualTo(value);
  }

  record Box<T>(T value, UnknownFields unknown) {}

  record Clashing(
      Box<BigDecimal> free,
      Box<@Decimal(precision = 4, scale = 2) BigDecimal> fixed,
      UnknownFields unknown) {}

  record Doubled(Optional<Optional<String>> note, UnknownFields unknown) {}

  record Dated(@Precision(ChronoUnit.MICROS) Date at, UnknownFields unknown) {}

  @Test
  void whatCannotBeExactIsRefused() {
    class Local {}
    assertRefused(Clashing.class, "would both be named");
    assertRefused(Doubled.class, "empty in two ways");
    assertRefused(Dated.class, "@Precision belongs on");
    assertRefused(Local.class, "is an inner class");
  }

  static class Member {
    String id = "m1";
    UnknownFields unknown;

    @Override
    public boolean equals(Object other) {
      return other instanceof Member that && id.equals(that.id);
    }

    @Override
    public int hashCode() {
      return id.hashCode();
    }
  }

  @SchemaName("Team")
  record Listed(List<Member> members, UnknownFields unknown) {}

  record Team(Set<Member> members, UnknownFields unknown) {}

  @Test
  void setDoesNotHideAnElementThatCouldBeMasked() {
    byte[] in = topics.write("in", new Listed(List.of(new Member(), new Member()), NONE));

    assertThatThrownBy(() -> topics.read(Team.class, in)).hasMessageContaining("would hide one");
  }

  private Schema schemaOf(Object value) {
    return new Schema.Parser().parse(topics.schemaOf(topics.write("out", value)).text());
  }

  private void assertRefused(Class<?> type, String reason) {
    assertThatThrownBy(() -> CarryoverSerde.of(type, topics.config)).hasMessageContaining(reason);
  }
}
