package dev.carryover.codegen;

import static dev.carryover.codegen.Expr.constant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A codec does the same before and after it gets its own class. */
@Timeout(60)
class EmitterTest {
  interface Codec {
    long run(List<String> log, int failAt);
  }

  private static final Var LOG = new Var(List.class);
  private static final Var FAIL_AT = new Var(int.class);
  private static final List<Var> PARAMETERS = List.of(LOG, FAIL_AT);

  private final AtomicInteger bodiesMade = new AtomicInteger();

  @Test
  void busyCodecGetsItsOwnClassAndGoesOnAsBefore() {
    Codec codec = codec("a", 70);
    assertThat(ownOf(codec)).isNull();
    assertWorks(codec, "a", 70);

    while (ownOf(codec) == null) {
      assertThat(codec.run(new ArrayList<>(), -1)).isEqualTo(70);
    }

    assertWorks(codec, "a", 70);
    assertThat(bodiesMade).hasValue(1);
  }

  @Test
  void codecsThatShareCodeKeepTheirOwnConstants() {
    Codec one = codec("a", 5);
    Codec other = codec("b", 9);

    assertWorks(one, "a", 5);
    assertWorks(other, "b", 9);
    assertThat(one).hasSameClassAs(other);
  }

  private static void assertWorks(Codec codec, String prefix, int fields) {
    List<String> log = new ArrayList<>();
    assertThat(codec.run(log, -1)).isEqualTo(fields);
    assertThat(log).isEqualTo(IntStream.range(0, fields).mapToObj(i -> prefix + i).toList());
    for (int i = 0; i < fields; i++) {
      int failAt = i;
      Fault fault = catchThrowableOfType(Fault.class, () -> codec.run(new ArrayList<>(), failAt));
      assertThat(fault.toBadRecord("Cannot read", null, null).path()).isEqualTo(prefix + i);
    }
  }

  private static Object ownOf(Codec codec) {
    return ((TieredCodec) codec).own();
  }

  private Codec codec(String prefix, int fields) {
    FieldSteps steps = new FieldSteps();
    for (int i = 0; i < fields; i++) {
      Expr name = constant(prefix + i, String.class);
      steps.add(prefix + i, Expr.call(EmitterTest.class, "step", LOG, FAIL_AT, constant(i), name));
    }
    Routine all =
        new Routine(
            long.class,
            PARAMETERS,
            () -> {
              bodiesMade.incrementAndGet();
              return Expr.sequence(steps.split(PARAMETERS), LOG.call("size"));
            });
    return Emitter.implement(
        MethodHandles.lookup(), Codec.class, "shop.Order", PARAMETERS, all.call(LOG, FAIL_AT));
  }

  /** Called by generated code. */
  static void step(List<String> log, int failAt, int index, String name) {
    if (index == failAt) {
      throw new Fault("the field is bad");
    }
    log.add(name);
  }
}
