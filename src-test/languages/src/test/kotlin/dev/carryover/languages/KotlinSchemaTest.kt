package dev.carryover.languages

import org.apache.kafka.common.config.ConfigException
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AutoClose
import org.junit.jupiter.api.Test

/** What Apache Avro makes of the schemas and records of Kotlin's classes. */
class KotlinSchemaTest {
    @AutoClose private val topics = Topics("avro")

    private fun inAvro(value: Any) = topics.readWithAvro(topics.write("out", value))

    @Test
    fun `constant default arguments are in the schema`() {
        assertThat(Topics.describe(inAvro(Defaults("o1"))))
            .containsExactly(
                "id: string",
                "count: long = 7",
                "currency: string = EUR",
                "note: null|string = null",
                "rank: int|null = 2",
                "state: State = SETTLED",
                "tags: [string] = []",
                "extra: {string} = {}",
                "fee: decimal = [10]",
                "size: long = 4000000000",
                "labels: [string] = [a]",
                "token: null|string = null",
                "attempts: int = 0",
                "channel: string = web",
            )
    }

    @Test
    fun `question marks count at any depth`() {
        val holes = Holes(listOf(null), mapOf("a" to listOf(null), "b" to null), arrayOf(null), Box(null), null)

        assertThat(Topics.describe(inAvro(holes)))
            .containsExactly(
                "label: null|string = null",
                "names: [null|string]",
                "rows: {null|[null|int]}",
                "array: [null|string]",
                "box: BoxOfNullableString",
            )
        assertThat(topics.read(Holes::class.java, topics.write("out", holes)))
            .usingRecursiveComparison()
            .ignoringFields("box.unknown")
            .isEqualTo(holes)
    }

    @Test
    fun `annotations shape the schema`() {
        assertThat(Topics.describe(inAvro(ANNOTATED)))
            .containsExactly(
                "order_id: string",
                "total: long = 5",
                "words: string = a b",
                "prices: [decimal] = []",
                "times: [timestamp-millis] = []",
                "lines: [string] = []",
            )
    }

    @Test
    fun `value class is written as its content`() {
        assertThat(inAvro(VALUES))
            .hasToString(
                """{"id": "o1", "parent": null, "quantity": 1, "limit": 2, "byId": {"o2": 3}, "reference": "o3", """ +
                    """"box": {"value": "o4"}, "tiny": 255, "small": 65535, "sizes": [4294967295], """ +
                    """"huge": "18446744073709551615"}"""
            )
    }

    @Test
    fun `class that could lose, leak or garble a value is refused`() {
        mapOf(
                Refused.PlaceInBody::class to "copy() would lose its unknown fields",
                Refused.Delegating::class to "name is in a delegate",
                Refused.NullTwice::class to "could not tell from null",
                Refused.Timed::class to "Give it a Converter",
                Refused.Secretive::class to "password is private",
                Refused.Renamed::class to "Add @SchemaName",
                Refused.Unset::class to "needs a default or a nullable type",
                Refused.Parsing::class to "the name and type of a property",
                Refused.Counter::class to "an object with a var",
            )
            .forEach { (type, reason) ->
                assertThat(thrown<ConfigException> { topics.serde(type.java) }).hasMessageContaining(reason)
            }
    }
}
