package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.eclipse.jetty.util.Fields;

/** A request as an endpoint sees it: decoded path variables, query and body. */
record Call(Map<String, String> variables, Fields query, JsonNode body, ContextGuard contexts) {
  String variable(String name) {
    return Optional.ofNullable(variables.get(name)).orElseThrow();
  }

  String subject() {
    return contexts.plain(variable("subject"));
  }

  String subjectPrefix() {
    return contexts.plain(parameter("subjectPrefix"));
  }

  Optional<Integer> positive(String variable) {
    try {
      return Optional.of(Integer.parseInt(variable(variable))).filter(number -> number > 0);
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  String parameter(String name) {
    return Optional.ofNullable(query.getValue(name)).orElse("");
  }

  boolean flag(String name) {
    return Boolean.parseBoolean(parameter(name));
  }

  JsonNode page(List<?> items) {
    return page(items.stream(), Long.MAX_VALUE, item -> item);
  }

  <T> JsonNode page(Stream<T> items, long maxLimit, Function<T, ?> show) {
    int limit = number("limit");
    return Json.array(
        items
            .skip(Math.max(0, number("offset")))
            .limit(limit > 0 ? Math.min(limit, maxLimit) : maxLimit)
            .map(show)
            .toList());
  }

  private int number(String name) {
    try {
      return parameter(name).isEmpty() ? 0 : Integer.parseInt(parameter(name));
    } catch (NumberFormatException e) {
      throw new ApiException(400, "The parameter " + name + " must be an integer");
    }
  }
}
