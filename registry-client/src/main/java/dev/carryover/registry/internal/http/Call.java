package dev.carryover.registry.internal.http;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/** A request to the registry, at whichever URL. Equal calls can share one answer. */
record Call(String method, String path, @Nullable JsonNode body) {
  static Call get(String path) {
    return new Call("GET", path, null);
  }

  static Call delete(String path) {
    return new Call("DELETE", path, null);
  }

  @Override
  public String toString() {
    return method + " " + path;
  }
}
