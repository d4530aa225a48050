package dev.carryover.fuzz;

import dev.carryover.CarryoverSerde;
import dev.carryover.registry.SchemaText;
import dev.carryover.thrift.ThriftStruct;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolFactory;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TMemoryInputTransport;

/** libthrift has no parser and no generic value, so an id means one name in every struct. */
record ThriftLibrary(String format, int version, TProtocolFactory protocol) implements Library {
  static final ThriftLibrary COMPACT =
      new ThriftLibrary("thrift-compact", 0x11, new TCompactProtocol.Factory());
  static final ThriftLibrary BINARY =
      new ThriftLibrary("thrift-binary", 0x10, new TBinaryProtocol.Factory());

  private static final String IDL =
      """
      namespace java shop
      struct Order {
        1: string id, 2: i64 qty, 3: Status status, 4: list<Item> items, 5: optional Order next,
        6: map<string, Item> gifts, 10: list<double> samples, 11: Payment payment, 14: binary blob,
        15: set<i16> sizes, 16: map<i8, list<bool>> flags, 17: uuid key, 18: bool paid
      }
      struct Item { 7: required string sku, 8: i32 count, 9: optional string note }
      union Payment { 12: string card, 13: Item barter }
      enum Status { OTHER = 0, NEW = 1, LOST = 2 }
      """;
  private static final List<String> NAMES =
      List.of(
          "0", "id", "qty", "status", "items", "next", "gifts", "sku", "count", "note", "samples",
          "payment", "card", "barter", "blob", "sizes", "flags", "key", "paid");
  private static final List<String> STATUSES = List.of("OTHER", "NEW", "LOST");

  @Override
  public SchemaText schema() {
    return new SchemaText("THRIFT", IDL);
  }

  @Override
  public List<String> otherSchemas() {
    return List.of(
        """
        namespace * a.b # comment
        cpp_include "x"
        typedef map<string, set<i64>> Index (note = 'x')
        const i32 MANY = 0x10; const list<double> ALL = [1.5e3, -2, MANY]
        enum E { A, B = 5 (old = "y"), C }
        const list cpp_type "v" <E> SOME = [shop.E.B] typedef binary uuid
        /** Text. */
        exception Order { 1: string id = "a\\n", 2: i64 qty = MANY; 3: E status = E.B
          20: Index index = {"k": [1, 2]}, 21: Inner inner = {"b": true}, byte unnumbered }
        struct Inner { 1: required bool b, 2: list<double> d = ALL }
        service S { oneway void f(1: i32 a), Inner g() throws (1: Order o) }
        """);
  }

  @Override
  public byte[] framing() {
    return new byte[] {(byte) version, 0};
  }

  /** These are written by Carryover, and {@link SeedsTest} has libthrift read them. */
  @Override
  public List<byte[]> bodies() {
    ThriftStruct item = ThriftStruct.of(IDL, "Item").with("sku", "tea").with("count", -2);
    ThriftStruct small =
        ThriftStruct.of(IDL, "Order")
            .with("id", "")
            .with("qty", 0L)
            .with("status", "NEW")
            .with("items", List.of())
            .with("gifts", Map.of());
    ThriftStruct large =
        small
            .with("id", "é1")
            .with("qty", 300L)
            .with("status", "LOST")
            .with("items", List.of(item, item.with("note", "x")))
            .with("next", small)
            .with("gifts", Map.of("a", item.with("note", "y")))
            .with("samples", List.of(1.5, 2.0))
            .with("payment", ThriftStruct.of(IDL, "Payment").with("barter", item))
            .with("blob", ByteBuffer.allocate(2))
            .with("sizes", Set.of((short) 1))
            .with("flags", Map.of((byte) 1, List.of(true, false)))
            .with("key", new UUID(1, 2))
            .with("paid", true);
    try (var serde =
        CarryoverSerde.of(
            ThriftStruct.class,
            Map.of("schema.registry.url", "mock://seeds", "carryover.format", format))) {
      return Stream.of(small, large)
          .map(order -> serde.serializer().serialize("seeds", order))
          .map(record -> Arrays.copyOfRange(record, 7, record.length))
          .toList();
    }
  }

  @Override
  public Object decode(byte[] body) throws TException {
    return read(protocol.getProtocol(new TMemoryInputTransport(body)), TType.STRUCT);
  }

  private static Object read(TProtocol in, byte type) throws TException {
    return switch (type) {
      case TType.BOOL -> in.readBool();
      case TType.BYTE -> in.readByte();
      case TType.I16 -> in.readI16();
      case TType.I32 -> in.readI32();
      case TType.I64 -> in.readI64();
      case TType.DOUBLE -> in.readDouble();
      case TType.STRING -> in.readBinary();
      case TType.UUID -> in.readUuid();
      case TType.LIST, TType.SET -> readList(in);
      case TType.MAP -> readMap(in);
      case TType.STRUCT -> readStruct(in);
      default -> throw new TException("no such type");
    };
  }

  private static List<Object> readList(TProtocol in) throws TException {
    TList list = in.readListBegin();
    List<Object> elements = new ArrayList<>();
    while (elements.size() < list.size) {
      elements.add(read(in, list.elemType));
    }
    in.readListEnd();
    return elements;
  }

  private static Map<Object, Object> readMap(TProtocol in) throws TException {
    TMap map = in.readMapBegin();
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < map.size; i++) {
      entries.put(read(in, map.keyType), read(in, map.valueType));
    }
    in.readMapEnd();
    return entries;
  }

  private static Map<String, Object> readStruct(TProtocol in) throws TException {
    Map<String, Object> fields = new LinkedHashMap<>();
    in.readStructBegin();
    for (TField field = in.readFieldBegin();
        field.type != TType.STOP;
        field = in.readFieldBegin()) {
      String name = nameOr(field.id, NAMES).toString();
      Object value = read(in, field.type);
      fields.put(
          name, name.equals("status") && value instanceof Integer n ? nameOr(n, STATUSES) : value);
    }
    in.readStructEnd();
    return fields;
  }

  private static Object nameOr(int number, List<String> names) {
    return number >= 0 && number < names.size() ? names.get(number) : number;
  }
}
