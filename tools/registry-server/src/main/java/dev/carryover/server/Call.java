package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.internal.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jetty.util.Fields;

/** A request as an endpoint sees it: decoded path variables, query and body. */
record Call(Map<String, String> variables, Fields query, JsonNode body) {
  String variable(String name) {
    return Optional.ofNullable(variables.get(name)).orElseThrow();
  }

  String subject() {
    return variable("subject");
  }

  String parameter(String name) {
    return Optional.ofNullable(query.getValue(name)).orElse("");
  }

  boolean flag(String name) {
    return Boolean.parseBoolean(parameter(name));
  }

  JsonNode page(List<?> items) {
    return page(items.stream(), Long.MAX_VALUE);
  }

  JsonNode page(Stream<?> items, long maxLimit) {
    int limit = number("limit");
    return Json.array(
        items
            .skip(Math.max(0, number("offset")))
            .limit(limit > 0 ? Math.min(limit, maxLimit) : maxLimit)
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
