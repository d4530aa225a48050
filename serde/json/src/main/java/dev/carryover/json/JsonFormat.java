package dev.carryover.json;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaTypes;
import dev.carryover.bind.ObjectType;
import dev.carryover.json.bind.JsonCodecs;
import dev.carryover.json.bind.JsonDecoder;
import dev.carryover.json.bind.JsonEncoder;
import dev.carryover.json.bind.JsonOrigin;
import dev.carryover.json.bind.StoredObjects;
import dev.carryover.json.bind.TreeRemoval;
import dev.carryover.json.compat.JsonRules;
import dev.carryover.json.schema.JsonSchema;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.GuardedRules;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.spi.TestSupport;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON and MessagePack, which share their schemas and their data model. */
public sealed class JsonFormat implements Format {
  /** The same format under the name that makes it write MessagePack. */
  public static final class MessagePack extends JsonFormat {
    @Override
    public String name() {
      return JsonEncoder.MESSAGE_PACK;
    }
  }

  private final SchemaRules rules = new GuardedRules(new JsonRules());

  @Override
  public String name() {
    return JsonEncoder.JSON;
  }

  @Override
  public SchemaRules rules() {
    return rules;
  }

  @Override
  public Dialect dialect() {
    return JsonCodecs.DIALECT;
  }

  @Override
  public boolean owns(Class<?> type) {
    return JsonNode.class.isAssignableFrom(type);
  }

  @Override
  public boolean isGeneric(Class<?> type) {
    return true;
  }

  @Override
  public void check(Class<?> type, JavaTypes types) {
    JsonCodecs.check(types.of(type, JsonCodecs.DIALECT));
  }

  @Override
  public ParsedSchema schemaOf(Class<?> type, JavaTypes types) {
    return JsonCodecs.schemaOf(types.of(type, dialect()));
  }

  @Override
  public ParsedSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    try {
      return new JsonSchema(text, referenced, provenance);
    } catch (IllegalArgumentException | StackOverflowError e) {
      throw Fault.ofSchema("JSON Schema", e);
    }
  }

  @Override
  public Decoder decoder(ParsedSchema writer, Decoder.Options options) {
    return new JsonDecoder((JsonSchema) writer, options);
  }

  @Override
  public Extract.Restorer restorer(
      ParsedSchema writer, List<String> layout, Class<?> type, JavaTypes types) {
    return StoredObjects.restorer(
        (JsonSchema) writer, layout, (ObjectType) types.of(type, dialect()));
  }

  @Override
  public TestSupport testSupport() {
    return new JsonTestSupport();
  }

  @Override
  public Encoder encoder(Encoder.Options options) {
    return new JsonEncoder(options);
  }

  @Override
  public String typeName(Object value) {
    // A tree can take any schema, so one may always stand in for another.
    return "JsonNode";
  }

  /** Even a fresh tree has one, which takes the paths that {@code without} is given. */
  @Override
  public Origin originOf(Object value) {
    return JsonOrigin.ofTree(value);
  }

  @Override
  public Object without(Object value, @Nullable Origin lent, String path) {
    return TreeRemoval.without((JsonNode) value, lent, path);
  }

  @Override
  public Object copy(Object value) {
    return ((JsonNode) value).deepCopy();
  }

  @Override
  public final boolean equals(Object other) {
    return other instanceof JsonFormat;
  }

  @Override
  public final int hashCode() {
    return JsonSchema.TYPE.hashCode();
  }
}
