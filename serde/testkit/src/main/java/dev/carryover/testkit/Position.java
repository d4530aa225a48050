package dev.carryover.testkit;

import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.MapView;
import dev.carryover.schema.TypeView.ScalarView;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One position within a {@link GenericValue}.
 *
 * @param content as {@link dev.carryover.spi.TestSupport#open} gives it
 * @param declared the type that the schema has there
 * @param type the alternative of that type which the content is of
 * @param holder the path of the nearest record that it is in
 * @param enclosing the types of the records that it is in
 */
record Position(
    String path,
    @Nullable Object content,
    TypeView declared,
    TypeView type,
    String holder,
    List<TypeView> enclosing) {

  /** A time that Protobuf stores as a message is no record of its own. */
  boolean isRecord() {
    return content instanceof Map && !(type instanceof MapView || type instanceof ScalarView);
  }

  /** The content if it has no parts, else null. */
  @Nullable Object plain() {
    return content instanceof Map || content instanceof List ? null : content;
  }

  String pathOf(String field) {
    return path.isEmpty() ? field : path + "." + field;
  }

  static boolean isBelow(String path, String outer) {
    return outer.isEmpty()
        ? !path.isEmpty()
        : path.startsWith(outer + ".") || path.startsWith(outer + "[");
  }

  /** The path that all the elements of a list or map share. */
  static String withoutIndexes(String path) {
    return path.replaceAll("\\[\\d+]", "");
  }
}
