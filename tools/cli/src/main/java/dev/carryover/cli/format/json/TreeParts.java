package dev.carryover.cli.format.json;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Scalar;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.format.ValueParts;
import dev.carryover.schema.TypeView;
import dev.carryover.schema.TypeView.AnyView;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.schema.TypeView.StructView;
import dev.carryover.schema.TypeView.UnionView;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The trees of JSON and MessagePack. Nothing has checked them against their schema. */
final class TreeParts implements ValueParts {
  @Override
  public boolean isNull(Object value) {
    return value instanceof JsonNode json && json.isNull();
  }

  @Override
  public @Nullable Object field(Object record, int position, String name) {
    return object(record).get(name);
  }

  @Override
  public @Nullable JsonNode undeclared(Object record, Set<String> declared) {
    ObjectNode others = NODES.objectNode();
    for (Map.Entry<String, JsonNode> member : object(record).properties()) {
      if (!declared.contains(member.getKey())) {
        others.set(member.getKey(), member.getValue());
      }
    }
    return others.isEmpty() ? null : others;
  }

  @Override
  public Iterable<?> elements(Object list) {
    JsonNode json = (JsonNode) list;
    if (!json.isArray()) {
      throw Plain.expected("an array", json);
    }
    return json;
  }

  @Override
  public Collection<? extends Map.Entry<?, ?>> entries(Object map) {
    return object(map).properties();
  }

  private static JsonNode object(Object value) {
    JsonNode json = (JsonNode) value;
    if (!json.isObject()) {
      throw Plain.expected("an object", json);
    }
    return json;
  }

  @Override
  public Object scalar(TypeView type, Object value) {
    if (!(value instanceof JsonNode json)) {
      return value; // A map's key.
    }
    if (!(type instanceof ScalarView scalar)) {
      return Plain.text(json);
    }
    if (scalar.kind() == Scalar.BYTES) {
      return json instanceof BinaryNode binary ? binary.binaryValue() : Plain.bytes(json);
    }
    Scalar stored = scalar.stored() instanceof ScalarView plain ? plain.kind() : scalar.kind();
    if (stored == Scalar.STRING) {
      return Plain.text(json);
    } else if (stored == Scalar.BOOLEAN) {
      return Plain.bool(json);
    } else if (!json.isNumber()) {
      throw Plain.expected("a number", json);
    }
    return scalar.unit() == null ? json.numberValue() : (Object) Plain.signed(json, Long.SIZE);
  }

  /** A value may suit several members of a union, or none. */
  @Override
  public boolean isFreeForm(TypeView type) {
    return type instanceof AnyView
        || (type instanceof UnionView union && !union.members().isEmpty())
        || (type instanceof StructView struct && struct.fields().isEmpty());
  }

  @Override
  public JsonNode json(Object freeForm) {
    return TreeJson.print((JsonNode) freeForm);
  }
}
