package dev.carryover.server;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.internal.Inventory;
import dev.carryover.registry.internal.Inventory.Entry;
import dev.carryover.registry.internal.Json;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The lists of subjects, schemas and types.
 *
 * <p>Confluent's Java client and Kafka UI fail on a whole list if one entry has a type that they
 * don't know. So a subject with such a version, as of Thrift, is listed only on request.
 */
record Listings(Inventory inventory, Shapes shapes) {
  private static final Set<String> COMMON_TYPES = Set.of("AVRO", "JSON", "PROTOBUF");
  private static final int MAX_SCHEMAS_IN_PAGE = 1000;

  JsonNode types(Call call) {
    return Json.array(inventory.types().stream().filter(type -> isListed(call, type)).toList());
  }

  JsonNode subjects(Call call) {
    return call.page(histories(call).map(history -> history.get(0).version().subject()).toList());
  }

  JsonNode schemas(Call call) {
    return call.page(
        histories(call)
            .flatMap(all -> all.stream().skip(call.flag("latestOnly") ? all.size() - 1 : 0)),
        MAX_SCHEMAS_IN_PAGE,
        entry -> shapes.version(call, entry));
  }

  /** The versions of each subject that the call asks for. */
  private Stream<List<Entry>> histories(Call call) {
    boolean deletedOnly = call.flag("deletedOnly");
    boolean deleted = deletedOnly || call.flag("deleted");
    String prefix = call.subjectPrefix();
    return inventory.entries().stream()
        .filter(entry -> entry.version().subject().startsWith(prefix))
        .filter(entry -> deleted || !entry.deleted())
        .collect(groupingBy(entry -> entry.version().subject(), TreeMap::new, toList()))
        .values()
        .stream()
        .filter(history -> !deletedOnly || history.stream().allMatch(Entry::deleted))
        .filter(
            history ->
                history.stream()
                    .allMatch(entry -> isListed(call, entry.version().schema().type())));
  }

  private static boolean isListed(Call call, String type) {
    return COMMON_TYPES.contains(type) || call.flag(Inventory.ALL_TYPES);
  }
}
