package dev.carryover.cli.format.avro;

import dev.carryover.avro.merge.AvroSchemas;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.Listing.Fate;
import java.io.IOException;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.util.internal.Accessor;
import org.jspecify.annotations.Nullable;

/** Lists an Avro body, as Apache Avro's decoder reads it. */
final class AvroWalk {
  private final GenericData model = new GenericData().setFastReaderEnabled(false);
  private final Listing out;
  private final BinaryDecoder in;

  private AvroWalk(Listing out) {
    this.out = out;
    int start = out.position();
    this.in = DecoderFactory.get().binaryDecoder(out.bytes, start, out.bytes.length - start, null);
  }

  static void list(Listing out, Schema writer, @Nullable Schema reader) throws IOException {
    Fate fate = reader == null ? Fate.NONE : Fate.READ;
    if (writer.getType() == Schema.Type.BYTES) {
      out.add(out.bytes.length, fate, "", "bytes, which have no length at the top level");
    } else {
      new AvroWalk(out).value(writer, reader, fate, "", "");
    }
  }

  private int position() {
    return out.bytes.length - in.remainingBytes();
  }

  /** The note follows the value's first row. */
  private void value(Schema written, @Nullable Schema reader, Fate fate, String path, String note)
      throws IOException {
    Schema type = written.isUnion() ? written.getTypes().get(in.readIndex()) : written;
    Schema read =
        reader == null ? null : AvroSchemas.readerOf(written, type, reader, path.isEmpty());
    if (written.isUnion()) {
      String branch = "branch %d, %s".formatted(written.getTypes().indexOf(type), type.getName());
      out.add(position(), fate, path, branch + note);
      if (type.getType() == Schema.Type.NULL) {
        return;
      }
    }
    String rest = written.isUnion() ? "" : note;
    switch (type.getType()) {
      case RECORD -> {
        if (!rest.isEmpty() || type.getFields().isEmpty()) {
          out.add(position(), fate, path, type.getName() + rest);
        }
        record(type, read, fate, path);
      }
      case ARRAY, MAP -> blocks(type, read, fate, path, rest);
      default -> scalar(type, read, fate, path, rest);
    }
  }

  private void record(Schema type, @Nullable Schema reader, Fate fate, String path)
      throws IOException {
    int[] sources = reader == null ? new int[0] : AvroSchemas.fields(type, reader);
    Field[] readers = new Field[type.getFields().size()];
    for (int i = 0; reader != null && i < sources.length; i++) {
      if (sources[i] >= 0) {
        readers[sources[i]] = reader.getFields().get(i);
      }
    }
    for (Field field : type.getFields()) {
      Field own = readers[field.pos()];
      value(
          field.schema(),
          own == null ? null : own.schema(),
          fate.inside(own != null),
          Listing.path(path, field.name()),
          own == null || own.name().equals(field.name()) ? "" : " (as " + own.name() + ")");
    }
    for (int i = 0; reader != null && i < sources.length; i++) {
      Field own = reader.getFields().get(i);
      if (sources[i] < 0 && own.hasDefaultValue()) {
        out.defaulted(Listing.path(path, own.name()), Accessor.defaultValue(own).toString());
      }
    }
  }

  private void blocks(Schema type, @Nullable Schema reader, Fate fate, String path, String note)
      throws IOException {
    boolean isMap = type.getType() == Schema.Type.MAP;
    Schema part = isMap ? type.getValueType() : type.getElementType();
    Schema read = reader == null ? null : isMap ? reader.getValueType() : reader.getElementType();
    long index = 0;
    for (long count = isMap ? in.readMapStart() : in.readArrayStart();
        count > 0;
        count = isMap ? in.mapNext() : in.arrayNext()) {
      out.add(position(), fate, path, Words.count(count, "item") + (index == 0 ? note : ""));
      for (long end = index + count; index < end; index++) {
        int start = position();
        String place = path + "[" + (isMap ? Listing.quoted(in.readString()) : index) + "]";
        if (isMap) {
          out.add(position(), fate, place, "key");
        }
        value(part, read, fate, place, "");
        if (position() == start) {
          // Items that take no bytes are all alike, and may be any number.
          index = end - 1;
        }
      }
    }
    out.add(position(), fate, path, index == 0 ? "empty" + note : "end");
  }

  private void scalar(Schema type, @Nullable Schema reader, Fate fate, String path, String note)
      throws IOException {
    Object value = new GenericDatumReader<>(type, type, model).read(null, in);
    boolean isBinary = type.getType() == Schema.Type.BYTES || type.getType() == Schema.Type.FIXED;
    String text =
        value == null
            ? "null"
            : isBinary && type.getLogicalType() == null
                ? Words.count(AvroJson.bytesOf(value).length, "byte")
                : JsonText.toString(new AvroJson(type).toJson(value));
    if (reader != null
        && reader.getType() == Schema.Type.ENUM
        && reader.getEnumDefault() != null
        && !reader.hasEnumSymbol(String.valueOf(value))) {
      String standIn = ", which reads as " + Listing.quoted(reader.getEnumDefault());
      out.add(position(), Fate.CARRIED, path, text + standIn + note);
    } else {
      out.add(position(), fate, path, text + note);
    }
  }
}
