package dev.carryover.cli.format.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.SchemaFile;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the files that a JSON Schema refers to. */
final class JsonFiles {
  private static final Set<String> JSON_DATA = Set.of("enum", "const", "default", "examples");

  private JsonFiles() {}

  static Stream<String> refs(SchemaFile file) {
    return refs(file.json(), false);
  }

  /** Nothing if the name is an $id within the schema, or is one that the format will report. */
  static Optional<Path> locate(SchemaFile from, String name) {
    URI address = URI.create(name.replace(" ", "%20"));
    if (address.isAbsolute() || name.startsWith("/")) {
      return withId(from, name);
    }
    return SchemaFile.find(from.folders(), address.getPath()).or(() -> withId(from, "/" + name));
  }

  /** The neighbour whose {@code $id} is this address or, given only a path, ends in it. */
  private static Optional<Path> withId(SchemaFile from, String address) {
    List<Path> found = new ArrayList<>();
    from.neighbours("json")
        .forEach(
            (file, schema) -> {
              String id = schema.path("$id").asText().replaceFirst("#$", "");
              if (address.startsWith("/") ? id.endsWith(address) : id.equals(address)) {
                found.add(file);
              }
            });
    if (found.size() > 1) {
      throw new Failure("Several files have the $id %s: %s".formatted(address, found));
    }
    return found.stream().findFirst();
  }

  /** The documents that a JSON Schema refers to. A property may be called as a keyword is. */
  private static Stream<String> refs(JsonNode node, boolean holdsNames) {
    if (!node.isObject()) {
      return node.valueStream().flatMap(part -> refs(part, false));
    }
    String own = node.path("$ref").asText().replaceFirst("#.*", "");
    return Stream.concat(
        own.isEmpty() ? Stream.empty() : Stream.of(own),
        node.propertyStream()
            .filter(member -> holdsNames || !JSON_DATA.contains(member.getKey()))
            .flatMap(
                member ->
                    refs(
                        member.getValue(),
                        !holdsNames && member.getKey().matches("properties|definitions|\\$defs"))));
  }
}
