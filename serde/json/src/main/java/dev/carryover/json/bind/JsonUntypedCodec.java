package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An {@code Object}, which reads as it does in Jackson: a map, list, string, number or boolean. */
final class JsonUntypedCodec implements JsonCodec {
  static final JsonUntypedCodec INSTANCE = new JsonUntypedCodec();

  private final JsonCodec maps = new JsonMapCodec(this, true);
  private final JsonCodec lists = new JsonListCodec(this, true);

  private JsonUntypedCodec() {}

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    return switch (in.kind()) {
      case OBJECT -> maps.read(in, decoded, outline);
      case ARRAY -> lists.read(in, decoded, outline);
      case NUMBER -> number(in.number());
      case BOOLEAN -> in.bool();
      case BINARY -> {
        byte[] bytes = in.binary();
        yield Memo.ofBytes(bytes, bytes);
      }
      default -> in.text();
    };
  }

  /** Jackson makes a {@code Double} of every fraction, even where that loses digits. */
  private static Object number(JsonNode number) {
    if (!number.isBigDecimal()) {
      return number.numberValue();
    }
    double nearest = number.doubleValue();
    if (Double.isFinite(nearest)
        && ExactNumbers.decimal(DoubleNode.valueOf(nearest)).compareTo(number.decimalValue())
            == 0) {
      return nearest;
    }
    return number.decimalValue();
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    JsonCodec container = containerFor(value);
    if (container != null) {
      return container.write(context, value, node, outline);
    }
    if (node != IndexedDocument.NONE && context.decoded().isIntact(this, value, node)) {
      return context.copy(node);
    }
    return context.codecOf(value).write(context, value, IndexedDocument.NONE, outline);
  }

  private @Nullable JsonCodec containerFor(Object value) {
    return value instanceof Map ? maps : value instanceof Collection ? lists : null;
  }

  @Override
  public boolean isIntact(Object value, Object memo) {
    JsonCodec container = containerFor(value);
    if (container != null) {
      return container.isIntact(value, memo);
    }
    if (value instanceof byte[] bytes) {
      return Memo.hasBytes(memo, bytes);
    }
    // An enum or a record that equals what was read may still differ in what it carries.
    return (value instanceof String || value instanceof Number || value instanceof Boolean)
        && value.equals(memo);
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonNodeFactory.instance.objectNode();
  }
}
