package dev.carryover.spi;

import dev.carryover.registry.SchemaText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Where a schema was found.
 *
 * @param registry equal for two clients of one registry
 * @param id null if the schema was found by its GUID
 * @param guid null if it was found by its id
 * @param subject the subject for which the id was resolved, or only a context, which may be empty
 * @param referenced what the schema's references stood for there, by name
 */
public record Provenance(
    List<?> registry,
    @Nullable Integer id,
    @Nullable UUID guid,
    String subject,
    Map<String, SchemaText> referenced) {
  // Written out, because linking the generated one delays a JVM's first record.
  @Override
  public int hashCode() {
    return Objects.hash(registry, id, guid, subject, referenced);
  }
}
