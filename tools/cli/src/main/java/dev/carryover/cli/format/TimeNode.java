package dev.carryover.cli.format;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ValueNode;
import dev.carryover.bind.Scalar;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A time's ISO 8601 string that still has the time, so that reading it needs no parsing. */
public final class TimeNode extends ValueNode {
  private static final long serialVersionUID = 1;

  private final Scalar kind;
  private final Object time;

  public TimeNode(Scalar kind, Object time) {
    this.kind = kind;
    this.time = time;
  }

  /** The time, if the JSON is one of these and has one of this class. */
  static <T> @Nullable T timeOf(JsonNode json, Class<T> type) {
    return json instanceof TimeNode node && type.isInstance(node.time)
        ? type.cast(node.time)
        : null;
  }

  @Override
  public JsonNodeType getNodeType() {
    return JsonNodeType.STRING;
  }

  @Override
  public JsonToken asToken() {
    return JsonToken.VALUE_STRING;
  }

  @Override
  public String textValue() {
    return kind.print(time);
  }

  @Override
  public String asText() {
    return textValue();
  }

  @Override
  public void serialize(JsonGenerator out, SerializerProvider unused) throws IOException {
    out.writeString(textValue());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TimeNode node && node.time.equals(time);
  }

  @Override
  public int hashCode() {
    return time.hashCode();
  }
}
