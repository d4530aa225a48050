package dev.carryover.cli.archive;

import static org.apache.avro.file.DataFileConstants.MAGIC;

import dev.carryover.cli.archive.ArchiveEntry.Cell;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.schema.Framing;
import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** One attempt to write spooled records under a layout. */
final class ArchiveWriter {
  private static final int BLOCK_SIZE = 256 * 1024;

  /** A value that the merged schema cannot hold, so that its version must be kept apart. */
  static final class Unmergeable extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int version;

    Unmergeable(int version, Fault cause) {
      super(cause.describe(), cause);
      this.version = version;
    }
  }

  private record Place(int position, @Nullable Transcoder transcoder) {}

  private final ArchiveLayout layout;
  private final WriterSchemas keyWriters;
  private final WriterSchemas valueWriters;
  private final Map<Framing, Place> keys = new HashMap<>();
  private final Map<Framing, Place> values = new HashMap<>();
  private long untypedValues;

  ArchiveWriter(ArchiveLayout layout, WriterSchemas keyWriters, WriterSchemas valueWriters) {
    this.layout = layout;
    this.keyWriters = keyWriters;
    this.valueWriters = valueWriters;
    for (int i = 0; i < layout.versions().size(); i++) {
      Manifest.Version version = layout.versions().get(i);
      boolean typed = ArchiveLayout.typeOf(version) != null;
      Place place = new Place(i, typed ? new Transcoder(version, layout.schema()) : null);
      (version.key() ? keys : values).put(version.framing(), place);
    }
  }

  /** Replaces what the file holds. */
  void write(Spool spool, Manifest manifest, CodecFactory codec, FileChannel file, Progress bar)
      throws IOException {
    var out = new DataFileWriter<>(new GenericDatumWriter<>());
    manifest.addTo(out);
    out.setCodec(codec).setSyncInterval(BLOCK_SIZE);
    out.create(layout.schema(), Channels.newOutputStream(file.truncate(0))).flush();
    // The magic comes last, so that even what a killed process leaves passes for no container file.
    file.write(ByteBuffer.allocate(MAGIC.length), 0);
    spool.replay(
        raw -> {
          Cell key = pack(raw.key().bytes(), raw.headers(), true);
          Cell value = pack(raw.value().bytes(), raw.headers(), false);
          untypedValues += value.bytes() != null && !value.isTyped() ? 1 : 0;
          out.appendEncoded(ByteBuffer.wrap(raw.with(key, value).encoded()));
          bar.step();
        });
    out.flush();
    file.write(ByteBuffer.wrap(MAGIC), 0);
  }

  /** How many values the file holds only as bytes. */
  long untypedValues() {
    return untypedValues;
  }

  private Cell pack(byte @Nullable [] payload, Headers headers, boolean isKey) {
    WriterSchemas writers = isKey ? keyWriters : valueWriters;
    var match = payload == null ? null : writers.match(payload, headers, isKey);
    Place place = match == null ? null : (isKey ? keys : values).get(match.framing());
    if (payload == null || match == null || place == null) {
      return Cell.untyped(null, payload);
    }
    if (match.fault() != null && match.framing().mayBeNumber(payload)) {
      return Cell.untyped(null, payload);
    }
    byte[] body = Arrays.copyOfRange(payload, match.framing().start(), payload.length);
    if (match.fault() != null || place.transcoder() == null) {
      return Cell.untyped(place.position(), body);
    }
    try {
      return place.transcoder().pack(place.position(), body, match.value());
    } catch (Fault fault) {
      throw new Unmergeable(place.position(), fault);
    }
  }
}
