package dev.carryover.registry;

/** One version of a subject. */
public record SchemaVersion(String subject, int version, int id, SchemaText schema) {}
