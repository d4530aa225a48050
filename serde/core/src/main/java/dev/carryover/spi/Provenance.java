package dev.carryover.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a schema was found.
 *
 * @param registry equal for two clients of one registry
 * @param id null if the schema was found by its GUID
 * @param subject the likeliest of its subjects
 */
public record Provenance(List<?> registry, @Nullable Integer id, @Nullable String subject) {}
