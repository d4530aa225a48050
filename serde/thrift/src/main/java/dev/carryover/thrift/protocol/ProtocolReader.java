package dev.carryover.thrift.protocol;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.carryover.spi.Cursor;
import dev.carryover.support.Fault;
import dev.carryover.support.Names;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Reads either protocol. Unlike libthrift's readers it knows its position, so that unknown fields
 * can be copied, and it refuses a number that its type cannot hold. Types are {@link TType} codes.
 */
public class ProtocolReader extends Cursor {
  /** The compact protocol's types, by their codes. */
  private static final byte[] TYPES = {
    TType.STOP, TType.BOOL, TType.BOOL, TType.BYTE, TType.I16, TType.I32, TType.I64, TType.DOUBLE,
    TType.STRING, TType.LIST, TType.SET, TType.MAP, TType.STRUCT, TType.UUID, TType.STOP, TType.STOP
  };

  public boolean compact;

  /** Of the field whose header was read last. */
  public int id;

  /** Of the container whose header was read last. */
  public int keyType;

  public int elementType;

  /** The compact protocol keeps a bool field's value in its header: 1 or 2 until it is read. */
  private byte headerBool;

  private short containerDepth;

  public ProtocolReader(byte[] bytes, int position, boolean compact) {
    super(bytes, position);
    this.compact = compact;
  }

  /** Reads a field's header and returns its type, which is STOP at the end of the struct. */
  public int field(int previousId) {
    int header = bytes[take(1)] & 0xFF;
    if (header == 0) {
      return TType.STOP;
    }
    if (!compact) {
      id = (int) fixed(2);
      return header;
    }
    int delta = header >>> 4;
    id = delta != 0 ? previousId + delta : (int) integer(TType.I16);
    if (id > Short.MAX_VALUE) {
      throw new Fault("a field id has more than 16 bits");
    }
    irregular |= delta == 0 && id > previousId && id - previousId <= 15;
    headerBool = (byte) ((header & 15) <= 2 ? header & 15 : 0);
    return type(header & 15);
  }

  /**
   * Reads the next header if it is this field's, spelled as it would be written after {@link #id}.
   * It leaves one in the last three bytes to {@link #field}.
   */
  public boolean takeField(int wanted, int type) {
    int at = position;
    if (at > bytes.length - 4) {
      return false;
    }
    long header = FieldHeader.of(type, wanted, id, compact);
    int length = FieldHeader.length(header);
    int excess = ((int) INT.get(bytes, at) - (int) header) & (-1 >>> (32 - 8 * length));
    boolean holdsValue = type == TType.BOOL && compact;
    if ((holdsValue ? excess >>> 1 : excess) != 0) {
      return false;
    }
    if (holdsValue) {
      headerBool = (byte) (1 + excess);
    }
    position = at + length;
    id = wanted;
    return true;
  }

  /** Reads the end of the struct, if that is next. */
  public boolean takeStop() {
    boolean stops = position < bytes.length && bytes[position] == TType.STOP;
    position += stops ? 1 : 0;
    return stops;
  }

  /** Reads the header of a list or set and returns its size. */
  public int items() {
    int header = bytes[take(1)] & 0xFF;
    if (!compact) {
      elementType = header;
      return size("count");
    }
    elementType = type(header & 15);
    int size = header >>> 4 < 15 ? header >>> 4 : size("count");
    irregular |= (header & 15) == 2 || (header >>> 4 == 15 && size < 15);
    return size;
  }

  /** Reads the header of a map and returns its size. An empty one may have no types. */
  public int entries() {
    if (!compact) {
      keyType = bytes[take(1)];
      elementType = bytes[take(1)];
      return size("count");
    }
    int size = size("count");
    int types = size == 0 ? 0 : bytes[take(1)] & 0xFF;
    keyType = size == 0 ? TType.STOP : type(types >>> 4);
    elementType = size == 0 ? TType.STOP : type(types & 15);
    irregular |= types >>> 4 == 2 || (types & 15) == 2;
    return size;
  }

  public boolean bool() {
    int code = headerBool != 0 ? headerBool : bytes[take(1)];
    headerBool = 0;
    if (code < 0 || code > (compact ? 2 : 1)) {
      throw new Fault("a bool is neither true nor false");
    }
    irregular |= compact && code == 0;
    return code == 1;
  }

  public long integer(int type) {
    return type == TType.I64 ? i64() : type == TType.BYTE ? fixed(1) : narrow(IdlType.width(type));
  }

  public long i64() {
    return compact ? unzigzag(readVarint()) : fixed(8);
  }

  public int i32() {
    return (int) narrow(4);
  }

  private long narrow(int width) {
    long value = compact ? unzigzag(readVarint()) : fixed(width);
    if (!fits(value, width)) {
      throw new Fault("an integer has more bits than its type");
    }
    return value;
  }

  /** The bits of a double. */
  public long real() {
    return compact ? (long) LONG.get(bytes, take(8)) : fixed(8);
  }

  public double f64() {
    return Double.longBitsToDouble(real());
  }

  public String string() {
    int from = blob();
    int length = position - from;
    String text = text(bytes, from, length);
    if (hasReplaced(text, bytes, from, length)) {
      throw new Fault("the string is not UTF-8");
    }
    return text;
  }

  public UUID uuid() {
    return new UUID(fixed(8), fixed(8));
  }

  /** Passes over a string or binary and returns where it begins. */
  public int blob() {
    int length = size("length");
    int from = position;
    position = from + length;
    return from;
  }

  public void skip(int type) {
    switch (type) {
      case TType.BOOL -> bool();
      case TType.BYTE -> take(1);
      case TType.I16, TType.I32, TType.I64 -> integer(type);
      case TType.DOUBLE -> take(8);
      case TType.UUID -> take(16);
      case TType.STRING -> blob();
      default -> skipNested(type);
    }
  }

  public void skipElements(int type, int count) {
    boolean isInteger = type == TType.I32 || type == TType.I64;
    if (isInteger && compact) {
      for (int left = count; left > 0; left--) {
        left -= skipPlainVarints(left, type == TType.I32);
        integer(type);
      }
    } else if (isInteger || type == TType.DOUBLE) {
      take((int) Math.min(Integer.MAX_VALUE, (type == TType.I32 ? 4L : 8L) * count));
    } else {
      for (int i = 0; i < count; i++) {
        if (type == TType.STRING) {
          blob();
        } else {
          skip(type);
        }
      }
    }
  }

  private void skipNested(int type) {
    if (type == TType.STRUCT) {
      enter();
      int own = id;
      for (int previous = 0, next; (next = field(previous)) != TType.STOP; ) {
        previous = id;
        skip(next);
      }
      id = own;
      leave();
      return;
    }
    int size = container(type);
    int key = keyType;
    int element = elementType;
    if (++containerDepth > MAX_DEPTH) {
      throw new Fault("containers are nested more than " + MAX_DEPTH + " deep, which is the limit");
    }
    if (type == TType.MAP) {
      for (int i = 0; i < size; i++) {
        skip(key);
        skip(element);
      }
    } else {
      skipElements(element, size);
    }
    containerDepth--;
  }

  int container(int type) {
    return switch (type) {
      case TType.MAP -> entries();
      case TType.LIST, TType.SET -> items();
      default -> throw noSuchType();
    };
  }

  /** A value in a form that is equal whatever its spelling and the order of its sets and maps. */
  public Object content(int type) {
    return content(type, null, Set.of());
  }

  /** The same less the fields at some paths, which the declared type gives names to. */
  public Object content(int type, @Nullable IdlType declared, Set<String> removed) {
    return switch (type) {
      case TType.BOOL -> bool();
      case TType.BYTE, TType.I16, TType.I32, TType.I64 -> integer(type);
      case TType.DOUBLE -> real();
      case TType.UUID -> uuid();
      case TType.STRING -> {
        int from = blob();
        yield ByteBuffer.wrap(bytes, from, position - from);
      }
      case TType.STRUCT -> {
        List<Object> fields = new ArrayList<>();
        for (int previous = 0, next; (next = field(previous)) != TType.STOP; ) {
          previous = id;
          Field field = declared instanceof IdlStruct struct ? struct.field(id) : null;
          String name = field == null ? Integer.toString(id) : field.name();
          Object value =
              content(next, field == null ? null : field.type(), Names.below(removed, name));
          if (!removed.contains(name)) {
            fields.add(List.of(previous, next, value));
          }
        }
        yield fields;
      }
      default -> {
        int size = container(type);
        int key = keyType;
        int element = elementType;
        List<Object> parts = new ArrayList<>();
        for (int i = 0; i < size; i++) {
          Object name = type == TType.MAP ? content(key, IdlType.keyOf(declared), removed) : type;
          parts.add(List.of(name, content(element, IdlType.elementOf(declared), removed)));
        }
        yield type == TType.LIST ? parts : parts.stream().collect(groupingBy(p -> p, counting()));
      }
    };
  }

  public static boolean fits(long value, int width) {
    int spare = 64 - 8 * width;
    return value << spare >> spare == value;
  }

  /** Every element takes a byte at least, so a size is checked before anything is allocated. */
  private int size(String what) {
    long size;
    if (!compact) {
      size = fixed(4);
    } else if (position < bytes.length && bytes[position] >= 0) {
      size = bytes[position++];
    } else {
      size = readVarint();
    }
    if (size < 0 || size > bytes.length - position) {
      throw impossible(what, size);
    }
    return (int) size;
  }

  private long fixed(int width) {
    int at = take(width);
    if (width == 8) {
      return Long.reverseBytes((long) LONG.get(bytes, at));
    } else if (width == 4) {
      return Integer.reverseBytes((int) INT.get(bytes, at));
    }
    return width == 1 ? bytes[at] : bytes[at] << 8 | (bytes[at + 1] & 0xFF);
  }

  private static int type(int code) {
    if (TYPES[code] == TType.STOP) {
      throw noSuchType();
    }
    return TYPES[code];
  }

  private static Fault noSuchType() {
    return new Fault("a value has a type that Thrift lacks");
  }
}
