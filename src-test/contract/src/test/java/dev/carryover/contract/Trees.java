package dev.carryover.contract;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Values as plain maps, lists and text, in which formats and models can be compared. */
final class Trees {
  private Trees() {}

  /** A copy that may be changed, with text as keys. */
  static Map<String, Object> members(Object map) {
    Map<String, Object> members = new LinkedHashMap<>();
    ((Map<?, ?>) map).forEach((key, value) -> members.put(key.toString(), value));
    return members;
  }

  /** A new list or map of what the function makes of each element. */
  static Object each(Object container, UnaryOperator<Object> function) {
    if (container instanceof List<?> items) {
      return new ArrayList<>(items.stream().map(function).toList());
    }
    Map<String, Object> members = members(container);
    members.replaceAll((key, value) -> function.apply(value));
    return members;
  }

  /** The values by path, less those that a format may give an absent field. */
  static Map<String, String> flatten(Object tree) {
    Map<String, String> values = new TreeMap<>();
    flatten("", tree, values);
    return values;
  }

  private static void flatten(String path, Object value, Map<String, String> values) {
    if (value instanceof Map<?, ?> members) {
      members.forEach((name, part) -> flatten(path + "." + name, part, values));
    } else if (value instanceof List<?> items) {
      for (int i = 0; i < items.size(); i++) {
        flatten(path + "." + i, items.get(i), values);
      }
    } else if (value != null && !value.toString().matches("|0|OTHER")) {
      values.put(path.substring(1), value.toString());
    }
  }
}
