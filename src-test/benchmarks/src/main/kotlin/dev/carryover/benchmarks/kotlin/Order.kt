package dev.carryover.benchmarks.kotlin

import dev.carryover.Default
import dev.carryover.UnknownFields
import java.util.function.Function

@Default("UNKNOWN")
enum class Status { UNKNOWN, NEW, PAID, SHIPPED }

/** As a function, it gives a copy with another id. The Java that calls it is compiled first. */
data class Order(
    val id: String,
    val customerId: Long,
    val status: Status,
    val createdAt: Long,
    val shipTo: Address,
    val items: List<Item>,
    val tags: Map<String, String>,
    val coupon: String?,
    val unknown: UnknownFields,
) : Function<String, Any> {
    override fun apply(id: String): Any = copy(id = id)
}

data class Address(
    val street: String,
    val city: String,
    val postcode: String,
    val country: String,
    val unknown: UnknownFields,
)

data class Item(val sku: String, val quantity: Int, val priceCents: Long, val unknown: UnknownFields)
