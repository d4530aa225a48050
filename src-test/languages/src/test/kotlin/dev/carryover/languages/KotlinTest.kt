package dev.carryover.languages

import dev.carryover.BadRecordException
import dev.carryover.Carried
import dev.carryover.languages.Topics.NewOrder
import dev.carryover.languages.Topics.newOrder
import java.math.BigDecimal
import java.time.Instant
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Assertions.assertThrows
import org.junit.jupiter.api.Assumptions.assumeTrue
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedClass
import org.junit.jupiter.params.provider.MethodSource

/** JUnit's own cannot be inlined into code for an older JVM. */
inline fun <reified T : Throwable> thrown(noinline code: () -> Any?): T =
    assertThrows(T::class.java) { code() }

val VALUES =
    Values(
        OrderId("o1"), null, Quantity(1), Quantity(2), mapOf(OrderId("o2") to Quantity(3)),
        Reference(OrderId("o3")), Box(OrderId("o4")),
        UByte.MAX_VALUE, UShort.MAX_VALUE, listOf(UInt.MAX_VALUE), ULong.MAX_VALUE,
    )

val ANNOTATED =
    Annotated(
        "o1", Money(250), listOf("x", "y"), listOf(BigDecimal("1.50")),
        listOf(Instant.ofEpochMilli(5)), listOf(listOf("p", "q")), "secret",
    )

/** Kotlin's classes through every format. */
@ParameterizedClass
@MethodSource("dev.carryover.languages.Topics#formats")
class KotlinTest(private val format: String) {
    @AutoClose private val topics = Topics(format)
    private val input = topics.write("in", newOrder("NEW"))

    private inline fun <reified T> read(record: ByteArray): T = topics.read(T::class.java, record)

    private inline fun <reified T> through(value: Any): T = read(topics.write("out", value))

    private fun assertSame(actual: Any, expected: Any) {
        assertThat(actual).usingRecursiveComparison().ignoringFieldsMatchingRegexes(".*unknown").isEqualTo(expected)
    }

    @Test
    fun `copy keeps what the class does not know`() {
        val order = read<Order>(input)

        assertThat(topics.write("out", order)).isEqualTo(input)
        assertSame(through<NewOrder>(order.copy(status = "PAID", items = order.items.map { it.copy() })), newOrder("PAID"))
    }

    @Test
    fun `ordinary class changes in place`() {
        val order = read<MutableOrder>(input)

        assertThat(topics.write("out", order)).isEqualTo(input)
        assertThat(order.label).isEqualTo("order o1")
        order.status = "PAID"
        order.items.add(order.items.removeAt(0))
        assertSame(through<NewOrder>(order), newOrder("PAID"))
    }

    @Test
    fun `unknown field is removed`() {
        val out = through<NewOrder>(Carried.of(read<Order>(input)).without("items.serial"))

        assertThat(listOf(out.ssn(), out.items()[0].serial())).containsExactly("secret", "")
    }

    @Test
    fun `missing field gets only a constant default`() {
        val order = read<Defaults>(input)

        assertSame(order, Defaults("o1", token = null))
        assertSame(through<NewOrder>(order.copy(count = 8)), newOrder("NEW"))
    }

    @Test
    fun `time is not invented`() {
        assertThat(thrown<BadRecordException> { read<Stamped>(input) }).hasMessageContaining("created")
    }

    @Test
    fun `copy made by Carryover keeps the members that are left out`() {
        val order = Defaults("o1", shout = "own", retries = 9)

        assertThat(Carried.of(order).edit { it.attempts = 1 }.value()).isEqualTo(order).isNotSameAs(order)
    }

    @Test
    fun `null in a property that is not nullable is a bad record`() {
        val record = topics.write("loose", Loose(null))

        assertSame(read<Loose>(record), Loose(null))
        assertThat(thrown<BadRecordException> { read<Strict>(record) }.path()).endsWith(".id")
        assertThat(thrown<BadRecordException> { read<Late>(record) }.path()).endsWith(".id")
    }

    @Test
    fun `null in a list without a question mark is a bad record`() {
        assumeTrue(format == "avro" || format == "json", "the other formats' lists hold no null")
        val record = topics.write("loose", LooseList(listOf("a", null)))

        assertThat(thrown<BadRecordException> { read<StrictList>(record) }.path()).endsWith(".names[1]")
    }

    @Test
    fun `annotations count as they do in Java`() {
        assertSame(through<Annotated>(ANNOTATED), ANNOTATED.copy(password = null))
        assertSame(read<Annotated>(input), Annotated("o1", Money(5), listOf("a", "b")))
        thrown<BadRecordException> { topics.write("out", ANNOTATED.copy(prices = listOf(BigDecimal("0.001")))) }
    }

    @Test
    fun `value classes and unsigned numbers are exact`() {
        val other = VALUES.copy(parent = OrderId("o0"), limit = null, huge = 0u)

        assertThat(through<Values>(VALUES)).isEqualTo(VALUES)
        assertThat(through<Values>(other)).isEqualTo(other)
        val negative = topics.write("signed", Signed(-1))
        assertThat(thrown<BadRecordException> { read<Unsigned>(negative) }.path()).endsWith(".value")
    }

    @Test
    fun `value class checks what is read`() {
        thrown<BadRecordException> {
            through<MutableOrder>(NewOrder(" ", "NEW", emptyList(), "", NONE))
        }
    }

    @Test
    fun `sealed type has classes, objects and a fallback`() {
        assumeTrue(format != "json", "JSON holds a sealed type only at the top level")
        assertThat(through<Log>(Log(Paid(5))).last).isEqualTo(Paid(5))
        assertThat(through<Log>(Log(Ping)).last).isSameAs(Ping)

        val log = read<Log>(topics.write("new", NewLog(Refunded("late"))))
        assertThat(log.last).isInstanceOf(Other::class.java)
        assertSame(read<NewLog>(topics.write("copy", log.copy())), NewLog(Refunded("late")))
    }
}
