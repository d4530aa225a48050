package dev.carryover.spring;

import dev.carryover.SchemaName;
import dev.carryover.UnknownFields;

/** Only the fields that this service needs. */
@SchemaName("shop.Order")
public record Order(String id, String status, UnknownFields unknown) {}
