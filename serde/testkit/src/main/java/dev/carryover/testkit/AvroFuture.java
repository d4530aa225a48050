package dev.carryover.testkit;

import dev.carryover.registry.SchemaText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.jspecify.annotations.Nullable;

/**
 * Gives every record type an optional field and every enum more symbols. Apache Avro writes the
 * records, as another team's producer would. They share one schema, so no subject refuses one.
 */
final class AvroFuture implements Future {
  private final Schema present;
  private final byte[] sample;
  private final Set<String> fields = new LinkedHashSet<>();
  private final Set<String> knownFields = new LinkedHashSet<>();
  private final List<Symbol> symbols = new ArrayList<>();
  private final Set<String> gaps = new LinkedHashSet<>();
  private final Schema future;

  AvroFuture(String schema, byte[] sample) {
    this.present = new Schema.Parser().parse(schema);
    this.sample = sample;
    Set<String> reached = new HashSet<>();
    Map<String, String> fieldOfRecord = new HashMap<>();
    for (AvroPlace place : AvroPlace.allIn(read(present))) {
      String path = Future.withoutIndexes(place.path());
      if (AvroValues.comparable(place.value()) != null) {
        knownFields.add(path);
      }
      if (place.value() instanceof GenericRecord record) {
        String field = place.pathOf(newField(record.getSchema()));
        fields.add(field);
        fieldOfRecord.put(place.path(), field);
        reached.add(path);
      } else if (place.value() instanceof GenericEnumSymbol<?> symbol && !path.isEmpty()) {
        String name = AvroValues.NEW_SYMBOL + symbols.size();
        String field = fieldOfRecord.getOrDefault(place.holder(), "");
        symbols.add(new Symbol(place.path(), field, name, symbol.getSchema().getEnumDefault()));
        reached.add(path);
      } else if (place.couldGrow()) {
        gaps.add(path);
      }
    }
    gaps.removeAll(reached);
    this.future = grown(present, new HashMap<>());
  }

  @Override
  public SchemaText schema() {
    return new SchemaText("AVRO", future.toString());
  }

  @Override
  public Set<String> fields() {
    return fields;
  }

  @Override
  public Set<String> knownFields() {
    return knownFields;
  }

  @Override
  public List<Symbol> symbols() {
    return symbols;
  }

  @Override
  public Set<String> gaps() {
    return gaps;
  }

  @Override
  public byte[] bodyWithFields(UnaryOperator<String> markers, Set<String> altered, int seed) {
    var random = new SplittableRandom(seed);
    return body(
        place -> {
          if (fields.contains(place.path())) {
            place.setter().accept(markers.apply(place.path()));
          } else if (place.value() != null
              && altered.contains(Future.withoutIndexes(place.path()))) {
            place.setter().accept(AvroValues.altered(place.value(), random));
          }
        });
  }

  @Override
  public byte[] bodyWith(Symbol symbol) {
    return body(
        place -> {
          if (place.path().equals(symbol.path())
              && place.value() instanceof GenericEnumSymbol<?> old) {
            place.setter().accept(new GenericData.EnumSymbol(old.getSchema(), symbol.name()));
          }
        });
  }

  @Override
  public Map<String, String> texts(@Nullable Object value) {
    Map<String, String> texts = new HashMap<>();
    for (AvroPlace place : AvroPlace.allIn(value)) {
      Object held = place.value();
      if (held instanceof CharSequence || held instanceof GenericEnumSymbol) {
        texts.put(place.path(), held.toString());
      }
    }
    return texts;
  }

  @Override
  public List<FlatRecord> records(@Nullable Object value) {
    Map<String, FlatRecord> records = new LinkedHashMap<>();
    for (AvroPlace place : AvroPlace.allIn(value)) {
      FlatRecord holder = records.get(place.holder());
      Object plain = AvroValues.comparable(place.value());
      if (place.value() instanceof GenericRecord record) {
        String type = record.getSchema().getFullName();
        records.put(place.path(), new FlatRecord(place.path(), type, new LinkedHashMap<>()));
      } else if (holder != null && plain != null) {
        holder.values().put(place.path(), plain);
      }
    }
    return List.copyOf(records.values());
  }

  private Object read(Schema as) {
    try {
      return new GenericDatumReader<>(present, as, new GenericData())
          .read(null, DecoderFactory.get().binaryDecoder(sample, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private byte[] body(Consumer<AvroPlace> change) {
    Object value = read(future);
    AvroPlace.allIn(value).forEach(change);
    var out = new ByteArrayOutputStream();
    try {
      new GenericDatumWriter<>(future, new GenericData())
          .write(value, EncoderFactory.get().directBinaryEncoder(out, null));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return out.toByteArray();
  }

  private Schema grown(Schema schema, Map<String, Schema> named) {
    Schema known = named.get(schema.getFullName());
    if (known != null) {
      return known;
    }
    return switch (schema.getType()) {
      case RECORD -> grownRecord(schema, named);
      case ENUM -> grownEnum(schema, named);
      case ARRAY -> like(schema, Schema.createArray(grown(schema.getElementType(), named)));
      case MAP -> like(schema, Schema.createMap(grown(schema.getValueType(), named)));
      case UNION ->
          Schema.createUnion(schema.getTypes().stream().map(type -> grown(type, named)).toList());
      default -> schema;
    };
  }

  private Schema grownRecord(Schema old, Map<String, Schema> named) {
    Schema record = Schema.createRecord(old.getName(), null, old.getNamespace(), old.isError());
    named.put(old.getFullName(), record);
    List<Schema.Field> all = new ArrayList<>();
    old.getFields().forEach(f -> all.add(new Schema.Field(f, grown(f.schema(), named))));
    Schema optional =
        Schema.createUnion(Schema.create(Schema.Type.NULL), Schema.create(Schema.Type.STRING));
    all.add(new Schema.Field(newField(old), optional, null, JsonProperties.NULL_VALUE));
    record.setFields(all);
    return like(old, record);
  }

  private Schema grownEnum(Schema old, Map<String, Schema> named) {
    List<String> all = new ArrayList<>(old.getEnumSymbols());
    symbols.forEach(symbol -> all.add(symbol.name()));
    Schema grown =
        Schema.createEnum(old.getName(), null, old.getNamespace(), all, old.getEnumDefault());
    named.put(old.getFullName(), grown);
    return like(old, grown);
  }

  private static Schema like(Schema old, Schema grown) {
    grown.addAllProps(old);
    return grown;
  }

  private static String newField(Schema record) {
    String name = "futureField";
    while (record.getField(name) != null) {
      name += "_";
    }
    return name;
  }
}
