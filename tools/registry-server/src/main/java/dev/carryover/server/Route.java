package dev.carryover.server;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * An endpoint and the requests it takes.
 *
 * @param endpoint returns what to send, whose {@code toString} is JSON or a schema's own text
 */
record Route(String method, List<String> template, Function<Call, Object> endpoint) {
  /** Takes a line such as {@code GET /subjects/:subject}. */
  static Route of(String line, Function<Call, Object> endpoint) {
    int space = line.indexOf(' ');
    return new Route(line.substring(0, space), segments(line.substring(space + 1)), endpoint);
  }

  /** Disregards a trailing slash, which Confluent's Java client sends on one call. */
  static List<String> segments(String path) {
    return List.of(path.replaceFirst("/$", "").split("/", -1));
  }

  /** The path's variables, if it fits. */
  Optional<Map<String, String>> match(List<String> path) {
    if (path.size() != template.size()) {
      return Optional.empty();
    }
    Map<String, String> variables = new HashMap<>();
    for (int i = 0; i < path.size(); i++) {
      if (template.get(i).startsWith(":")) {
        variables.put(template.get(i).substring(1), path.get(i));
      } else if (!template.get(i).equals(path.get(i))) {
        return Optional.empty();
      }
    }
    return Optional.of(variables);
  }
}
