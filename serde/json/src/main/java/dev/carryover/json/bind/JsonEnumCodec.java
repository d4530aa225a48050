package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Binding;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** An enum, written as its constant's name. */
final class JsonEnumCodec implements JsonCodec {
  private final Class<?> type;
  private final Map<String, Object> constants = new LinkedHashMap<>();
  private final @Nullable Object fallback;

  JsonEnumCodec(Class<?> type) {
    this.type = type;
    Annotations.refuseOthers(type, Set.of());
    for (Object constant : type.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    String name = Binding.defaultText(type);
    this.fallback = name == null ? null : constants.get(name);
    if (name != null && fallback == null) {
      throw new ConfigException(type.getName() + " has no constant " + name + " for its @Default");
    }
  }

  @Override
  public Object read(DecodedDocument reading, int node, SchemaOutline outline) {
    reading.expect(node, JsonNodeType.STRING);
    Object constant = constants.get(reading.document().text(node));
    if (constant != null) {
      return constant;
    }
    if (reading.mode() == Mode.KEY) {
      throw new Fault("the key has a symbol that " + type.getSimpleName() + " lacks");
    }
    if (fallback == null) {
      throw new Fault(
          type.getSimpleName() + " lacks the symbol, and has no @Default to read it as");
    }
    reading.markSymbol(node);
    return fallback;
  }

  @Override
  public boolean write(JsonWriteContext writing, Object value, int node, SchemaOutline outline) {
    if (node != IndexedDocument.NONE) {
      DecodedDocument reading = writing.reading();
      if (reading.isSymbol(node) && value == fallback) {
        writing.outgrown |= writing.isForeign && !outline.allows(reading.document().tree(node));
        return writing.copy(node);
      }
      if (isIntact(reading, value, node)) {
        return writing.copy(node);
      }
    }
    writing.out.text(((Enum<?>) value).name());
    return false;
  }

  @Override
  public boolean isIntact(DecodedDocument reading, Object value, int node) {
    return value == reading.value(node) && !reading.isSymbol(node);
  }

  /** Whether the value is the constant that stands for unknown symbols. */
  boolean isFallback(@Nullable Object value) {
    return value != null && value == fallback;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver derivation) {
    ObjectNode schema = JsonSchemaDeriver.typed("string");
    if (fallback == null || !derivation.isOpen()) {
      constants.keySet().forEach(schema.putArray("enum")::add);
    }
    return schema;
  }

  @Override
  public boolean isTransparent() {
    return fallback == null;
  }

  @Override
  public boolean hidesSymbols() {
    return fallback != null;
  }
}
