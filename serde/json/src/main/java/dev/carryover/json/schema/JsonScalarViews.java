package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.TypeView.ScalarView;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The narrowest scalar that holds all that a JSON Schema's keywords allow. */
final class JsonScalarViews {
  private JsonScalarViews() {}

  /** Null if the type is no scalar. A keyword that the schema lacks is a missing node. */
  static @Nullable ScalarView of(String type, Function<String, JsonNode> keywords) {
    String format = keywords.apply("format").asText();
    // Kafka Connect's converter names the stored type like this, and the logical one in the title.
    String connectType = keywords.apply("connect.type").asText();
    Scalar kind =
        switch (type) {
          case "boolean" -> Scalar.BOOLEAN;
          case "string" -> Scalar.STRING;
          case "integer" -> integer(format.isEmpty() ? connectType : format, keywords);
          case "number" -> real(format.isEmpty() ? connectType : format);
          default -> null;
        };
    if (kind == null) {
      return null;
    }
    var plain = new ScalarView(type, kind);
    Scalar meant =
        kind == Scalar.STRING ? text(format, keywords.apply("contentEncoding").asText()) : null;
    return meant != null
        ? plain.meaning(meant, null)
        : plain.inConnect(keywords.apply("title").textValue(), connectType);
  }

  private static Scalar integer(String width, Function<String, JsonNode> keywords) {
    JsonNode least = keywords.apply("minimum");
    JsonNode most = keywords.apply("maximum");
    if (width.equals("int32") || (least.canConvertToInt() && most.canConvertToInt())) {
      return Scalar.INT;
    }
    return width.equals("int64") || (least.canConvertToLong() && most.canConvertToLong())
        ? Scalar.LONG
        : Scalar.BIG_INTEGER;
  }

  private static Scalar real(String width) {
    return switch (width) {
      case "float", "float32" -> Scalar.FLOAT;
      case "double", "float64" -> Scalar.DOUBLE;
      default -> Scalar.BIG_DECIMAL;
    };
  }

  private static @Nullable Scalar text(String format, String encoding) {
    return switch (format) {
      case "date-time" -> Scalar.OFFSET_DATE_TIME;
      case "date" -> Scalar.LOCAL_DATE;
      case "time" -> Scalar.OFFSET_TIME;
      case "uuid" -> Scalar.UUID;
      case "uri" -> Scalar.URI;
      default -> encoding.equals("base64") ? Scalar.BYTES : null;
    };
  }
}
