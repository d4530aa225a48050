package dev.carryover.avro;

import dev.carryover.avro.schema.AvroSchema;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.TestSupport;
import dev.carryover.spi.TestSupport.Additions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericArray;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Avro's part of the test kit. */
final class AvroTestSupport implements TestSupport {
  @Override
  public SchemaText grown(ParsedSchema schema, Additions additions) {
    Schema grown = grown(((AvroSchema) schema).schema, additions, new HashMap<>());
    return new SchemaText(schema.text().type(), grown.toString());
  }

  private static Schema grown(Schema old, Additions additions, Map<String, Schema> named) {
    Schema known = named.get(old.getFullName());
    if (known != null) {
      return known;
    }
    UnaryOperator<Schema> part = type -> grown(type, additions, named);
    return switch (old.getType()) {
      case RECORD -> {
        Schema record = Schema.createRecord(old.getName(), null, old.getNamespace(), old.isError());
        named.put(old.getFullName(), record);
        List<Schema.Field> fields = new ArrayList<>();
        old.getFields()
            .forEach(each -> fields.add(new Schema.Field(each, part.apply(each.schema()))));
        Schema optional =
            Schema.createUnion(Schema.create(Schema.Type.NULL), Schema.create(Schema.Type.STRING));
        fields.add(new Schema.Field(additions.field(), optional, null, JsonProperties.NULL_VALUE));
        record.setFields(fields);
        yield like(old, record);
      }
      case ENUM -> {
        List<String> symbols = new ArrayList<>(old.getEnumSymbols());
        symbols.addAll(additions.symbols().keySet());
        Schema grown =
            Schema.createEnum(
                old.getName(), null, old.getNamespace(), symbols, old.getEnumDefault());
        named.put(old.getFullName(), grown);
        yield like(old, grown);
      }
      case ARRAY -> like(old, Schema.createArray(part.apply(old.getElementType())));
      case MAP -> like(old, Schema.createMap(part.apply(old.getValueType())));
      case UNION -> Schema.createUnion(old.getTypes().stream().map(part).toList());
      default -> old;
    };
  }

  private static Schema like(Schema old, Schema grown) {
    grown.addAllProps(old);
    return grown;
  }

  @Override
  public Object open(Object value) {
    if (value instanceof GenericRecord record) {
      Map<String, @Nullable Object> fields = new LinkedHashMap<>();
      record
          .getSchema()
          .getFields()
          .forEach(each -> fields.put(each.name(), record.get(each.pos())));
      return fields;
    } else if (value instanceof GenericFixed fixed) {
      return ByteBuffer.wrap(fixed.bytes());
    }
    return value instanceof CharSequence || value instanceof GenericEnumSymbol<?>
        ? value.toString()
        : value;
  }

  @Override
  public Object rebuild(@Nullable Object old, Object content) {
    if (old instanceof GenericRecord record) {
      GenericRecord copy = new GenericData.Record(record.getSchema());
      copy.getSchema().getFields().forEach(each -> copy.put(each.pos(), record.get(each.pos())));
      ((Map<?, ?>) content).forEach((name, part) -> copy.put(name.toString(), part));
      return copy;
    } else if (old instanceof GenericArray<?> array) {
      return new GenericData.Array<Object>(array.getSchema(), new ArrayList<>((List<?>) content));
    } else if (old instanceof GenericEnumSymbol<?> symbol) {
      return new GenericData.EnumSymbol(symbol.getSchema(), content);
    }
    return old instanceof GenericFixed fixed
        ? new GenericData.Fixed(fixed.getSchema(), ((ByteBuffer) content).array())
        : content;
  }
}
