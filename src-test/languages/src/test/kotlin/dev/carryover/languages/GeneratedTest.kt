package dev.carryover.languages

import com.fasterxml.jackson.databind.ObjectMapper
import dev.carryover.SchemaName
import dev.carryover.Tag
import dev.carryover.UnknownFields
import java.io.File
import java.math.BigDecimal
import java.nio.ByteBuffer
import java.time.Instant
import java.time.LocalDate
import java.util.UUID
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test

/** The types are in target/generated-kotlin, from [GeneratedKotlin]. */
class GeneratedTest {
    @SchemaName("Order")
    data class NewOrder(
        @Tag(1) @SchemaName("order_id") val id: String,
        @Tag(90) val added: String,
        val unknown: UnknownFields = NONE,
    )

    @Test
    fun avroTypesDeriveTheirSchemasUnitsAndDefaults(): Unit =
        Topics("avro").use { topics ->
            val order =
                generated.avro.Order(
                    orderId = UUID(1, 2),
                    total = BigDecimal("1.50"),
                    placed = Instant.ofEpochMilli(5),
                    due = LocalDate.of(2024, 2, 1),
                    payment = generated.avro.Card("42"),
                )

            val record = topics.write("out", order)

            assertThat(topics.read(order.javaClass, record)).isEqualTo(order)
            assertThat(Topics.describe(topics.readWithAvro(record)))
                .contains(
                    "order_id: uuid",
                    "status: Status = NEW",
                    "total: decimal = [1, 44]",
                    "placed: timestamp-millis",
                    "due: date = 19753",
                    "coupon: null|string = null",
                    "items: [Item] = []",
                )
        }

    @Test
    fun protobufTypesCarryThroughCopy(): Unit =
        Topics("protobuf").use { topics ->
            val read = topics.read(generated.protobuf.Order::class.java, topics.write("in", NewOrder("o1", "kept")))

            val record = topics.write("out", read.copy(payment = generated.protobuf.Card("42"), isGift = true))

            assertThat(topics.read(NewOrder::class.java, record).added).isEqualTo("kept")
            assertThat(topics.read(read.javaClass, record).payment).isEqualTo(generated.protobuf.Card("42"))
        }

    @Test
    fun thriftTypesOfAnyWidthComeBack(): Unit =
        Topics("thrift-compact").use { topics ->
            val order =
                generated.thrift.Order(
                    "o1",
                    tokens = setOf(ByteBuffer.wrap(byteArrayOf(1))),
                    payment = generated.thrift.Cash(),
                    weights = mapOf(2.toShort() to listOf(1.0)),
                )
            val wide = generated.wide.TooWide()
            wide.javaClass.fields.forEach { it.set(wide, it.name) }
            wide.f3 = 7

            assertThat(topics.read(order.javaClass, topics.write("order", order))).isEqualTo(order)
            assertThat(topics.read(wide.javaClass, topics.write("wide", wide)))
                .hasFieldOrPropertyWithValue("f3", 7)
                .hasFieldOrPropertyWithValue("f241", "f241")
            topics.serde(generated.wide.Widest::class.java).close()
        }

    @Test
    fun textOfASchemaStaysText(): Unit =
        Topics("json").use { topics ->
            val schema = ObjectMapper().readTree(File("../../tools/generator/src/test/resources/awkward.json"))
            val value = generated.json.AwkwardOne()

            val written = ObjectMapper().readTree(topics.write("out", value).drop(5).toByteArray())

            val defaults = schema["properties"].properties().filter { it.value.has("default") }
            assertThat(defaults).isNotEmpty()
            defaults.forEach { (name, property) -> assertThat(written[name]).isEqualTo(property["default"]) }
        }
}
