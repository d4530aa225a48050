package shop;

import dev.carryover.UnknownFields;

public record Receipt(String orderId, long cents, UnknownFields unknown) {}
