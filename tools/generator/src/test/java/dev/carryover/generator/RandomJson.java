package dev.carryover.generator;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** See {@link RandomSchema}. */
final class RandomJson extends RandomSchema<JsonGenerator> {
  private final List<Type<JsonGenerator>> scalars =
      List.of(
          new Type<>("'type':'boolean'", "true", out -> out.writeBoolean(values.nextBoolean())),
          new Type<>("'type':'integer'", "7", out -> out.writeNumber(new BigInteger(bytes(12)))),
          new Type<>(
              "'type':'integer','format':'int32'", "7", out -> out.writeNumber((int) number())),
          new Type<>(
              "'type':'number'", "1.50", out -> out.writeNumber(BigDecimal.valueOf(number(), 2))),
          new Type<>(
              "'type':'number','format':'double'",
              "1",
              out -> out.writeNumber(values.nextGaussian())),
          new Type<>("'type':'string'", "''", out -> out.writeString(string())),
          new Type<>(
              "'type':'string','contentEncoding':'base64'", null, out -> out.writeBinary(bytes(4))),
          new Type<>(
              "'type':'string','format':'date'",
              "'2024-01-31'",
              out -> out.writeString("1999-12-31")),
          new Type<>(
              "'type':'string','format':'date-time'",
              null,
              out -> out.writeString("1999-12-31T23:59:00.10+02:00")),
          new Type<>(
              "'type':'string','format':'uuid'",
              null,
              out -> out.writeString(new UUID(number(), 1).toString())),
          new Type<>(
              "'enum':['a','in transit']",
              "'a'",
              out -> out.writeString(values.nextBoolean() ? "a" : "in transit")),
          new Type<>("'type':'object'", "{}", out -> out.writeRawValue("{\"any\":[1,null]}")),
          new Type<>(
              "'oneOf':[{'type':'string'},{'type':'integer'}]",
              null,
              out -> out.writeRawValue(values.nextBoolean() ? "1" : "\"one\"")));
  private final List<String> definitions = new ArrayList<>();
  private final List<Type<JsonGenerator>> defined = new ArrayList<>();
  private final Type<JsonGenerator> root = object(0);

  RandomJson(long seed, boolean newer) {
    super(seed, newer);
  }

  @Override
  SchemaText text() {
    return new SchemaText(
        "JSON",
        "{'title':'Root',%s,'definitions':{%s}}"
            .formatted(root.text(), String.join(",", definitions))
            .replace('\'', '"'));
  }

  @Override
  byte[] body() throws Exception {
    var bytes = new ByteArrayOutputStream();
    try (JsonGenerator out = new JsonFactory().createGenerator(bytes)) {
      root.writer().write(out);
    }
    return bytes.toByteArray();
  }

  private Type<JsonGenerator> type(int depth) {
    return switch (random.nextInt(depth > 2 ? 4 : 9)) {
      case 0 -> defined.isEmpty() ? pick(scalars) : pick(defined);
      case 4 -> container(type(depth + 1), random.nextBoolean());
      case 5 -> orNull(type(depth + 1));
      case 6, 7 -> object(depth);
      case 8 -> {
        String name = typeName();
        Type<JsonGenerator> object = object(depth);
        definitions.add("'%s':{%s}".formatted(name, object.text()));
        defined.add(new Type<>("'$ref':'#/definitions/%s'".formatted(name), null, object.writer()));
        yield defined.get(defined.size() - 1);
      }
      default -> pick(scalars);
    };
  }

  private Type<JsonGenerator> orNull(Type<JsonGenerator> type) {
    Writer<JsonGenerator> nothing = JsonGenerator::writeNull;
    return new Type<>(
        "'anyOf':[{'type':'null'},{%s}]".formatted(type.text()),
        "null",
        out -> (values.nextBoolean() ? nothing : type.writer()).write(out));
  }

  private Type<JsonGenerator> container(Type<JsonGenerator> item, boolean isMap) {
    return new Type<>(
        (isMap ? "'type':'object','additionalProperties':{%s}" : "'type':'array','items':{%s}")
            .formatted(item.text()),
        isMap ? "{}" : "[" + Objects.toString(item.byDefault(), "") + "]",
        out -> {
          if (isMap) {
            out.writeStartObject();
            out.writeFieldName(string());
            item.writer().write(out);
            out.writeEndObject();
          } else {
            out.writeStartArray();
            for (int i = values.nextInt(3); i > 0; i--) {
              item.writer().write(out);
            }
            out.writeEndArray();
          }
        });
  }

  private Type<JsonGenerator> object(int depth) {
    Map<String, Type<JsonGenerator>> types = new LinkedHashMap<>();
    List<String> properties = new ArrayList<>();
    List<String> required = new ArrayList<>();
    if (newer) {
      types.put("added", scalars.get(0));
      properties.add("'added':{'type':'boolean'}");
    }
    for (String name : fieldNames(depth)) {
      Type<JsonGenerator> type = type(depth + 1);
      boolean hasDefault = random.nextBoolean() && type.byDefault() != null;
      types.put(name, type);
      properties.add(
          "'%s':{%s%s}"
              .formatted(name, type.text(), hasDefault ? ",'default':" + type.byDefault() : ""));
      if (random.nextBoolean()) {
        required.add("'" + name + "'");
      }
    }
    return new Type<>(
        "'type':'object','additionalProperties':false,'required':%s,'properties':{%s}"
            .formatted(required, String.join(",", properties)),
        null,
        out -> {
          out.writeStartObject();
          for (Map.Entry<String, Type<JsonGenerator>> each : types.entrySet()) {
            if (required.contains("'" + each.getKey() + "'") || values.nextInt(4) > 0) {
              out.writeFieldName(each.getKey());
              each.getValue().writer().write(out);
            }
          }
          out.writeEndObject();
        });
  }
}
