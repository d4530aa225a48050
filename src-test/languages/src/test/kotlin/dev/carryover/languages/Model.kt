package dev.carryover.languages

import com.fasterxml.jackson.annotation.JsonProperty
import dev.carryover.Alias
import dev.carryover.Convert
import dev.carryover.Converter
import dev.carryover.Decimal
import dev.carryover.Default
import dev.carryover.DropUnknown
import dev.carryover.Fallback
import dev.carryover.Omit
import dev.carryover.Precision
import dev.carryover.SchemaName
import dev.carryover.Tag
import dev.carryover.UnknownFields
import java.math.BigDecimal
import java.time.Instant
import java.time.temporal.ChronoUnit
import java.util.UUID
import kotlin.properties.Delegates

val NONE: UnknownFields = UnknownFields.none()

data class Item(@Tag(1) val sku: String, val unknown: UnknownFields = UnknownFields.none())

data class Order(
    @Tag(1) val id: String,
    @Tag(2) val status: String,
    @Tag(3) val items: List<Item>,
    val unknown: UnknownFields = UnknownFields.none(),
)

abstract class Entity<K>(@Tag(1) val id: K) {
    private var unknown = NONE
}

@SchemaName("Order")
class MutableOrder(id: OrderId, clock: () -> Instant = Instant::now) : Entity<OrderId>(id) {
    @Tag(2) lateinit var status: String
    @Tag(3) val items = mutableListOf<Item>()
    @Transient val seen = clock()
    val label by lazy { "order ${this.id.text}" }
    val size get() = items.size
}

enum class State {
    NEW,
    @SchemaName("SETTLED") PAID,
}

@SchemaName("Order")
data class Defaults(
    @Tag(1) val id: String,
    @Tag(4) val count: Long = 7,
    @Tag(5) val currency: String = "EUR",
    @Tag(6) val note: String? = null,
    @Tag(7) val rank: Int? = 2,
    @Tag(8) val state: State = State.PAID,
    @Tag(9) val tags: List<String> = emptyList(),
    @Tag(10) val extra: MutableMap<String, String> = mutableMapOf(),
    @Tag(11) @Decimal(precision = 5, scale = 0) val fee: BigDecimal = BigDecimal.TEN,
    @Tag(12) val size: UInt = 4_000_000_000u,
    @Tag(13) @Default("[\"a\"]") val labels: List<String> = listOf("a"),
    @Tag(14) val token: String? = UUID.randomUUID().toString(),
    @Omit val shout: String = id.uppercase(),
    @Omit val retries: Int = id.length,
    val unknown: UnknownFields = NONE,
) {
    @Tag(15) var attempts = 0
    @Tag(16) var channel = "web"
}

@SchemaName("Order")
data class Stamped(
    @Tag(1) val id: String,
    @Tag(4) val created: Instant = Instant.now(),
    val unknown: UnknownFields = NONE,
)

@SchemaName("Order")
data class Loose(@Tag(1) val id: String?, val unknown: UnknownFields = NONE)

@SchemaName("Order")
data class Strict(@Tag(1) val id: String, val unknown: UnknownFields = NONE)

@SchemaName("Order")
class Late(val unknown: UnknownFields) {
    @Tag(1) lateinit var id: String
}

@SchemaName("Order")
data class LooseList(val names: List<String?>, val unknown: UnknownFields = NONE)

@SchemaName("Order")
data class StrictList(val names: List<String>, val unknown: UnknownFields = NONE)

data class Box<T>(@Tag(1) val value: T, val unknown: UnknownFields = NONE)

open class Labelled<T>(val label: T)

@DropUnknown
class Holes(
    val names: List<String?>,
    val rows: Map<String, List<Int?>?>,
    val array: Array<String?>,
    val box: Box<String?>,
    label: String?,
) : Labelled<String?>(label)

@Convert(Money.AsCents::class)
data class Money(val cents: Long) {
    object AsCents : Converter<Money, Long> {
        override fun toWire(value: Money) = value.cents

        override fun fromWire(wire: Long) = Money(wire)
    }
}

class Words : Converter<List<String>, String> {
    override fun toWire(value: List<String>) = value.joinToString(" ")

    override fun fromWire(wire: String) = wire.split(" ")
}

@SchemaName("Order")
data class Annotated(
    @Tag(1) @SchemaName("order_id") @Alias("id") val key: String,
    @Tag(4) @Default("5") val total: Money,
    @Tag(5) @Default("a b") @Convert(Words::class) val words: List<String>,
    @Tag(6) val prices: List<@Decimal(precision = 5, scale = 2) BigDecimal> = emptyList(),
    @Tag(7) val times: List<@Precision(ChronoUnit.MILLIS) Instant> = emptyList(),
    @Tag(8) val lines: List<@Convert(Words::class) List<String>> = emptyList(),
    @Omit val password: String? = null,
    val unknown: UnknownFields = NONE,
)

@JvmInline
value class OrderId(val text: String) {
    init {
        require(text.isNotBlank())
    }
}

@JvmInline value class Quantity(val count: Int)

@JvmInline value class Reference(val id: OrderId)

data class Values(
    @Tag(1) val id: OrderId,
    @Tag(2) val parent: OrderId?,
    @Tag(3) val quantity: Quantity,
    @Tag(4) val limit: Quantity?,
    @Tag(5) val byId: Map<OrderId, Quantity>,
    @Tag(6) val reference: Reference,
    @Tag(7) val box: Box<OrderId>,
    @Tag(8) val tiny: UByte,
    @Tag(9) val small: UShort,
    @Tag(10) val sizes: List<UInt>,
    @Tag(11) val huge: ULong,
    val unknown: UnknownFields = NONE,
)

data class Signed(@Tag(1) val value: Long, val unknown: UnknownFields = NONE)

@SchemaName("dev.carryover.languages.Signed")
data class Unsigned(@Tag(1) val value: UInt, val unknown: UnknownFields = NONE)

sealed interface Event

sealed class Payment(open val unknown: UnknownFields) : Event

@Tag(1) data class Paid(@Tag(1) val cents: Long, override val unknown: UnknownFields = NONE) : Payment(unknown)

@Tag(2) @DropUnknown data object Ping : Event

@Fallback data class Other(val unknown: UnknownFields) : Event

data class Log(@Tag(1) val last: Event, val unknown: UnknownFields = NONE)

sealed interface NewEvent

@Tag(3) data class Refunded(@Tag(1) val reason: String, val unknown: UnknownFields = NONE) : NewEvent

@SchemaName("dev.carryover.languages.Log")
data class NewLog(@Tag(1) val last: NewEvent, val unknown: UnknownFields = NONE)

/** Classes that could lose, leak or garble a value. */
object Refused {
    data class PlaceInBody(val id: String) {
        var unknown = NONE
    }

    class Delegating(val unknown: UnknownFields) {
        var name by Delegates.notNull<String>()
    }

    @JvmInline value class Note(val text: String?)

    class NullTwice(val note: Note?, val unknown: UnknownFields)

    class Timed(val timeout: kotlin.time.Duration, val unknown: UnknownFields)

    class Secretive(private val password: String, val unknown: UnknownFields)

    class Renamed(@param:JsonProperty("login") val user: String, val unknown: UnknownFields)

    class Unset(@Omit val password: String, val unknown: UnknownFields)

    class Parsing(text: String, val unknown: UnknownFields) {
        val number = text.toInt()
    }

    object Counter {
        var count = 0
    }
}
