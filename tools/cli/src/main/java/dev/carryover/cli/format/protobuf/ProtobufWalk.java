package dev.carryover.cli.format.protobuf;

import static com.google.protobuf.WireFormat.WIRETYPE_END_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED32;
import static com.google.protobuf.WireFormat.WIRETYPE_FIXED64;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_START_GROUP;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.WireFormat;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.Listing.Fate;
import dev.carryover.protobuf.ProtobufSchemas;
import java.io.IOException;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists Protobuf's message indexes and body, as protobuf-java's input stream reads them. */
final class ProtobufWalk {
  /** A field as the writer and the reader declare its number, if they do. */
  private record Place(
      @Nullable FieldDescriptor field, @Nullable FieldDescriptor own, Fate fate, String path) {
    Place element(int index) {
      return new Place(field, own, fate, path + "[" + index + "]");
    }
  }

  private final Listing out;
  private final int start;
  private final CodedInputStream in;

  private ProtobufWalk(Listing out) {
    this.out = out;
    this.start = out.position();
    this.in = CodedInputStream.newInstance(out.bytes, start, out.bytes.length - start);
  }

  static void list(Listing out, FileDescriptor writer, @Nullable FileDescriptor reader)
      throws IOException {
    var walk = new ProtobufWalk(out);
    Descriptor type = walk.indexes(writer);
    Descriptor own = reader == null ? null : namesake(type, reader);
    walk.message(type, own, own == null ? Fate.NONE : Fate.READ, "");
  }

  private static @Nullable Descriptor namesake(Descriptor type, FileDescriptor file) {
    if (type.getContainingType() == null) {
      return file.findMessageTypeByName(type.getName());
    }
    Descriptor parent = namesake(type.getContainingType(), file);
    return parent == null ? null : parent.findNestedTypeByName(type.getName());
  }

  private int position() {
    return start + in.getTotalBytesRead();
  }

  private Descriptor indexes(FileDescriptor file) throws IOException {
    int count = in.readSInt32();
    Descriptor type = file.getMessageTypes().get(count == 0 ? 0 : in.readSInt32());
    for (int i = 1; i < count; i++) {
      type = type.getNestedTypes().get(in.readSInt32());
    }
    out.frame(position(), "message indexes: " + type.getFullName());
    return type;
  }

  /** Reads up to the limit, or through the tag that ends a group. */
  private void message(@Nullable Descriptor type, @Nullable Descriptor own, Fate fate, String path)
      throws IOException {
    Map<Integer, Integer> seen = new HashMap<>();
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      int wire = WireFormat.getTagWireType(tag);
      if (wire == WIRETYPE_END_GROUP) {
        out.add(position(), fate, path, "end");
        break;
      }
      int number = WireFormat.getTagFieldNumber(tag);
      FieldDescriptor field = type == null ? null : ProtobufSchemas.field(type, number);
      FieldDescriptor read = own == null ? null : ProtobufSchemas.field(own, number);
      String name = field == null ? Integer.toString(number) : field.getName();
      Place place = new Place(field, read, fate.inside(read != null), Listing.path(path, name));
      seen.merge(number, field(place, wire, seen.getOrDefault(number, 0)), Integer::sum);
    }
    if (own != null) {
      defaults(own, seen.keySet(), path);
    }
  }

  private void defaults(Descriptor own, Set<Integer> present, String path) {
    for (FieldDescriptor field : own.getFields()) {
      if (!present.contains(field.getNumber()) && field.getRealContainingOneof() == null) {
        boolean isUnset = field.hasPresence() && !field.hasDefaultValue();
        out.defaulted(
            Listing.path(path, field.getName()),
            field.isRepeated() ? "empty" : isUnset ? "not set" : text(field.getDefaultValue()));
      }
    }
  }

  /** Returns how many elements it had. */
  private int field(Place place, int wire, int index) throws IOException {
    FieldDescriptor field = place.field();
    if (field != null && wire == field.getLiteType().getWireType()) {
      value(field.isRepeated() ? place.element(index) : place, field);
    } else if (field != null && field.isPackable() && wire == WIRETYPE_LENGTH_DELIMITED) {
      int outer = sized(place, "packed");
      int count = 0;
      while (!in.isAtEnd()) {
        value(place.element(index + count++), field);
      }
      in.popLimit(outer);
      return count;
    } else {
      undeclared(place, wire);
    }
    return 1;
  }

  private void value(Place place, FieldDescriptor field) throws IOException {
    FieldDescriptor own = place.own();
    if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
      Object value = scalar(field);
      if (value instanceof EnumValueDescriptor symbol
          && own != null
          && own.getJavaType() == FieldDescriptor.JavaType.ENUM
          && own.getEnumType().findValueByNumber(symbol.getNumber()) == null) {
        out.add(position(), Fate.CARRIED, place.path(), text(value) + ", which the reader lacks");
      } else {
        row(place, text(value));
      }
      return;
    }
    Descriptor type = field.getMessageType();
    Descriptor read =
        own != null && own.getJavaType() == field.getJavaType() ? own.getMessageType() : null;
    if (field.getType() == FieldDescriptor.Type.GROUP) {
      row(place, "group " + type.getName());
      message(type, read, place.fate(), place.path());
    } else {
      int outer = sized(place, field.isMapField() ? "entry" : type.getName());
      message(type, read, place.fate(), place.path());
      in.popLimit(outer);
    }
  }

  /** A length beyond the input is listed too, so that what is left of a cut message shows. */
  private int sized(Place place, String what) throws IOException {
    int length = in.readRawVarint32();
    row(place, what + ", " + Words.count(length, "byte"));
    return in.pushLimit(Math.min(length, out.bytes.length - position()));
  }

  private Object scalar(FieldDescriptor field) throws IOException {
    return switch (field.getType()) {
      case DOUBLE -> in.readDouble();
      case FLOAT -> in.readFloat();
      case INT32 -> in.readInt32();
      case INT64 -> in.readInt64();
      case SINT32 -> in.readSInt32();
      case SINT64 -> in.readSInt64();
      case SFIXED32 -> in.readSFixed32();
      case SFIXED64 -> in.readSFixed64();
      case UINT32 -> Integer.toUnsignedLong(in.readUInt32());
      case FIXED32 -> Integer.toUnsignedLong(in.readFixed32());
      case UINT64 -> unsigned(in.readUInt64());
      case FIXED64 -> unsigned(in.readFixed64());
      case BOOL -> in.readBool();
      case STRING -> in.readString();
      case ENUM -> field.getEnumType().findValueByNumberCreatingIfUnknown(in.readEnum());
      default -> in.readBytes();
    };
  }

  private static BigInteger unsigned(long bits) {
    return new BigInteger(Long.toUnsignedString(bits));
  }

  private static String text(Object value) {
    if (value instanceof EnumValueDescriptor symbol) {
      return symbol.getIndex() < 0 ? "number " + symbol.getNumber() : symbol.getName();
    }
    if (value instanceof ByteString bytes) {
      return Words.count(bytes.size(), "byte");
    }
    return value instanceof String text ? Listing.quoted(text) : value.toString();
  }

  /** Bytes that the writer's own schema does not explain. */
  private void undeclared(Place place, int wire) throws IOException {
    String what =
        switch (wire) {
          case WIRETYPE_VARINT -> "varint " + unsigned(in.readRawVarint64());
          case WIRETYPE_FIXED64 -> "fixed64 " + unsigned(in.readFixed64());
          case WIRETYPE_FIXED32 -> "fixed32 " + Integer.toUnsignedLong(in.readFixed32());
          case WIRETYPE_LENGTH_DELIMITED -> text(in.readBytes());
          case WIRETYPE_START_GROUP -> "group";
          default -> throw new IOException("there is no wire type " + wire);
        };
    boolean isMistyped = place.field() != null;
    Fate fate = place.fate().inside(!isMistyped);
    String why = isMistyped ? ", not of the declared type" : ", not in the writer's schema";
    out.add(position(), fate, place.path(), what + why);
    if (wire == WIRETYPE_START_GROUP) {
      message(null, null, fate, place.path());
    }
  }

  private void row(Place place, String text) {
    FieldDescriptor field = place.field();
    FieldDescriptor own = place.own();
    boolean renamed = field != null && own != null && !own.getName().equals(field.getName());
    String note = own != null && renamed ? " (as " + own.getName() + ")" : "";
    out.add(position(), place.fate(), place.path(), text + note);
  }
}
