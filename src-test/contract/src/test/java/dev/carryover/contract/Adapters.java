package dev.carryover.contract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.contract.Type.Field;
import dev.carryover.contract.Type.ListOf;
import dev.carryover.contract.Type.MapOf;
import dev.carryover.contract.Type.Shape;
import dev.carryover.contract.Type.Symbols;
import dev.carryover.thrift.ThriftStruct;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.data.RecordBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.thrift.TBase;
import org.apache.thrift.TFieldIdEnum;

/** An {@link Adapter} for each kind of value. */
final class Adapters {
  private Adapters() {}

  /** Java records, which are rebuilt through their constructors. */
  static class JavaRecords implements Adapter {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName(Shop.class.getName() + "$" + shape.name());
    }

    @Override
    public Object blank(Shape shape) throws Exception {
      Class<?> type = new JavaRecords().type(shape);
      Object[] values = new Object[type.getRecordComponents().length];
      values[values.length - 1] = UnknownFields.none();
      return type.getDeclaredConstructors()[0].newInstance(values);
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return Shop.State.valueOf(name);
    }

    @Override
    public Object get(Object record, Field field) throws Exception {
      return component(record, field).getAccessor().invoke(record);
    }

    @Override
    public Object with(Object record, Field field, Object value) throws Exception {
      return rebuilt(record, component(record, field).getName(), value);
    }

    @Override
    public Optional<Object> without(Object record, String path) throws Exception {
      return record instanceof Shop.OrderWithNoPlace
          ? Optional.empty()
          : Optional.of(rebuilt(record, "unknown", UnknownFields.of(record).without(path)));
    }

    private static RecordComponent component(Object record, Field field) {
      return Arrays.stream(record.getClass().getRecordComponents())
          .filter(component -> component.getAnnotation(Tag.class).value() == field.tag())
          .findFirst()
          .orElseThrow();
    }

    private static Object rebuilt(Object record, String name, Object value) throws Exception {
      List<Object> values = new ArrayList<>();
      for (RecordComponent each : record.getClass().getRecordComponents()) {
        values.add(each.getName().equals(name) ? value : each.getAccessor().invoke(record));
      }
      return record.getClass().getDeclaredConstructors()[0].newInstance(values.toArray());
    }
  }

  /** Java records, of which the order that is read has only the place that its wrapper lends. */
  static final class LentPlace extends JavaRecords {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return shape.name().equals("Order") ? Shop.OrderWithNoPlace.class : super.type(shape);
    }

    @Override
    public Object unwrap(Carried<?> carried) {
      return carried.value() instanceof Shop.OrderWithNoPlace o
          ? new Shop.Order(o.id(), o.gift(), o.items(), o.spares(), o.steps(), carried.unknown())
          : carried.value();
    }
  }

  /** Classes whose place {@code attach} can fill. */
  private interface Mutable extends Adapter {
    @Override
    default Optional<Object> without(Object record, String path) throws Exception {
      return Optional.of(
          UnknownFields.attach(copy(record), UnknownFields.of(record).without(path)));
    }
  }

  static class Beans implements Mutable {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName(Shop.Beans.class.getName() + "$" + shape.name());
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return Shop.State.valueOf(name);
    }

    @Override
    public Object get(Object record, Field field) throws Exception {
      return record.getClass().getField(field.name()).get(record);
    }

    @Override
    public Object with(Object record, Field field, Object value) throws Exception {
      Object copy = copy(record);
      record.getClass().getField(field.name()).set(copy, value);
      return copy;
    }
  }

  /** Plain classes, copied and then changed in place. */
  static final class PlainClasses extends Beans {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName(Shop.Classes.class.getName() + "$" + shape.name());
    }

    @Override
    public Object get(Object record, Field field) throws Exception {
      return record instanceof Shop.Classes.History history
          ? history.getOrders()
          : super.get(record, field);
    }

    @Override
    public Object with(Object record, Field field, Object value) throws Exception {
      if (!(record instanceof Shop.Classes.History)) {
        return super.with(record, field, value);
      }
      var copy = (Shop.Classes.History) copy(record);
      copy.setOrders(((List<?>) value).stream().map(Shop.Classes.Order.class::cast).toList());
      return copy;
    }
  }

  static class GenericRecords implements Adapter {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return GenericRecord.class;
    }

    @Override
    public Object blank(Shape shape) throws Exception {
      return new GenericData.Record(AvroLibrary.schemaOf(shape));
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return new GenericData.EnumSymbol(AvroLibrary.schemaOf(type), name);
    }

    @Override
    public Object get(Object record, Field field) {
      return ((GenericRecord) record).get(field.name());
    }

    @Override
    public Object with(Object record, Field field, Object value) throws Exception {
      GenericRecord copy = (GenericRecord) copy(record);
      copy.put(field.name(), value);
      return copy;
    }
  }

  /** Enhanced Avro classes, copied by Avro's {@code deepCopy} and then changed in place. */
  static class AvroClasses extends GenericRecords implements Mutable {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName("shop." + shape.name());
    }

    @Override
    public Object blank(Shape shape) throws Exception {
      return ((RecordBuilder<?>) type(shape).getMethod("newBuilder").invoke(null)).build();
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return shop.State.valueOf(name);
    }

    @Override
    public Object copy(Object record) throws Exception {
      return SpecificData.get().deepCopy(((GenericRecord) record).getSchema(), record);
    }
  }

  static final class AvroBuilders extends AvroClasses {
    @Override
    public Object with(Object record, Field field, Object value) throws Exception {
      RecordBuilder<?> builder = newBuilder(record, record);
      for (Method method : builder.getClass().getMethods()) {
        if (method.getName().equalsIgnoreCase("set" + field.name())) {
          method.invoke(builder, value);
        }
      }
      return builder.build();
    }

    @Override
    public Object copy(Object record) throws Exception {
      return newBuilder(record, newBuilder(record, record)).build();
    }

    private static RecordBuilder<?> newBuilder(Object record, Object from) throws Exception {
      return (RecordBuilder<?>)
          record.getClass().getMethod("newBuilder", from.getClass()).invoke(null, from);
    }
  }

  static class DynamicMessages implements Adapter {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return DynamicMessage.class;
    }

    @Override
    public Object blank(Shape shape) throws Exception {
      return DynamicMessage.getDefaultInstance(new ProtobufLibrary().descriptor(shape));
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return name;
    }

    @Override
    public Object get(Object record, Field field) {
      Message message = (Message) record;
      return ProtobufLibrary.get(
          message, message.getDescriptorForType().findFieldByNumber(field.tag()));
    }

    @Override
    public Object with(Object record, Field field, Object value) {
      Message.Builder builder = ((Message) record).toBuilder();
      ProtobufLibrary.set(
          builder, builder.getDescriptorForType().findFieldByNumber(field.tag()), value);
      return builder.build();
    }

    @Override
    public Object copy(Object record) throws Exception {
      Message message = (Message) record;
      return message.getParserForType().parseFrom(message.toByteString());
    }
  }

  static final class GeneratedMessages extends DynamicMessages {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName("shop.proto." + shape.name());
    }

    @Override
    public Object blank(Shape shape) throws Exception {
      return type(shape).getMethod("getDefaultInstance").invoke(null);
    }
  }

  static final class JsonNodes implements Adapter {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    @Override
    public Class<?> type(Shape shape) {
      return JsonNode.class;
    }

    @Override
    public Object blank(Shape shape) {
      return NODES.objectNode();
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return name;
    }

    @Override
    public Object get(Object record, Field field) {
      JsonNode node = ((JsonNode) record).get(field.name());
      if (field.type() instanceof ListOf) {
        return node.valueStream().toList();
      } else if (field.type() instanceof MapOf) {
        Map<String, Object> entries = new LinkedHashMap<>();
        node.forEachEntry(entries::put);
        return entries;
      }
      return node;
    }

    @Override
    public Object with(Object record, Field field, Object value) {
      ObjectNode copy = ((ObjectNode) record).deepCopy();
      return value == null ? copy.without(field.name()) : copy.set(field.name(), node(value));
    }

    private static JsonNode node(Object value) {
      if (value instanceof List<?> items) {
        return new ArrayNode(NODES).addAll(items.stream().map(JsonNodes::node).toList());
      } else if (value instanceof Map) {
        ObjectNode entries = NODES.objectNode();
        Trees.members(value).forEach((key, part) -> entries.set(key, node(part)));
        return entries;
      }
      return value instanceof JsonNode node ? node : NODES.textNode((String) value);
    }
  }

  static final class ThriftStructs implements Adapter {
    @Override
    public Class<?> type(Shape shape) {
      return ThriftStruct.class;
    }

    @Override
    public Object blank(Shape shape) {
      return ThriftStruct.of(Oracle.THRIFT_COMPACT.library.schema(shape).text(), shape.name());
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return name;
    }

    @Override
    public Object get(Object record, Field field) {
      return ((ThriftStruct) record).get(field.name());
    }

    @Override
    public Object with(Object record, Field field, Object value) {
      return ((ThriftStruct) record).with(field.name(), value);
    }

    @Override
    public Optional<Object> without(Object record, String path) {
      return Optional.of(((ThriftStruct) record).without(path));
    }
  }

  /** Enhanced Thrift classes, copied by their constructors and then changed in place. */
  static final class ThriftClasses implements Mutable {
    @Override
    public Class<?> type(Shape shape) throws Exception {
      return Class.forName("shop.thrift." + shape.name());
    }

    @Override
    public Object symbol(Symbols type, String name) {
      return shop.thrift.State.valueOf(name);
    }

    @Override
    public Object get(Object record, Field field) {
      return get((TBase<?, ?>) record, field.tag());
    }

    private static <F extends TFieldIdEnum> Object get(TBase<?, F> struct, int tag) {
      return struct.getFieldValue(struct.fieldForId(tag));
    }

    @Override
    public Object with(Object record, Field field, Object value) {
      return set(((TBase<?, ?>) record).deepCopy(), field.tag(), value);
    }

    private static <F extends TFieldIdEnum> Object set(TBase<?, F> struct, int tag, Object value) {
      struct.setFieldValue(struct.fieldForId(tag), value);
      return struct;
    }

    @Override
    public Object copy(Object record) throws Exception {
      return record.getClass().getConstructor(record.getClass()).newInstance(record);
    }
  }
}
