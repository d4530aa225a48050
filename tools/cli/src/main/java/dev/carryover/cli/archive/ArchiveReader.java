package dev.carryover.cli.archive;

import dev.carryover.cli.archive.ArchiveEntry.Cell;
import dev.carryover.cli.cluster.Connection;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Progress;
import dev.carryover.cli.schema.Framing;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Turns an archive's entries back into the records that they were. */
final class ArchiveReader implements Restorable {
  private final ContainerFile file;
  private final Manifest manifest;
  private final Connection connection;
  private final String topic;
  private final Map<Integer, Transcoder> transcoders = new HashMap<>();

  /** The name of each of the manifest's schemas: as it was, until they are registered. */
  private final List<Framing> framings;

  /** The positions of the schemas that some payload names which cannot be a long. */
  private final BitSet certain = new BitSet();

  /** Holds true if some key is a long that names no schema, and false if some value is. */
  private final Set<Boolean> sidesWithLongs = new HashSet<>();

  ArchiveReader(ContainerFile file, Manifest manifest, Connection connection, String topic) {
    this.file = file;
    this.manifest = manifest;
    this.connection = connection;
    this.topic = topic;
    this.framings =
        new ArrayList<>(manifest.schemas().stream().map(Manifest.Version::framing).toList());
  }

  /** Rebuilds every record as it was in its topic, and compares with the manifest. */
  @Override
  public Needs verify(Progress bar) throws IOException {
    CRC32C checksum = new CRC32C();
    int partitions = 0;
    int largest = 0;
    long oldest = Long.MAX_VALUE;
    for (var entry = nextEntry(); entry != null; entry = nextEntry()) {
      byte[] encoded = entry.encoded();
      checksum.update(encoded);
      partitions = Math.max(partitions, entry.partition() + 1);
      largest = Math.max(largest, encoded.length);
      if (entry.timestamp() >= 0) {
        oldest = Math.min(oldest, entry.timestamp());
      }
      bar.step(file.position());
    }
    if (file.count() != manifest.records()) {
      throw new Failure(
          "%s is %s: it has %d records and should have %d"
              .formatted(
                  file.path(),
                  file.count() < manifest.records() ? "truncated" : "damaged",
                  file.count(),
                  manifest.records()));
    }
    if (checksum.getValue() != manifest.checksum()) {
      throw new Failure(file.path() + " is damaged: its records do not match its checksum");
    }
    return new Needs(manifest.partitions(), partitions, largest, oldest);
  }

  @Override
  public void register() {
    List<Manifest.Version> all = manifest.schemas();
    int[] real = IntStream.range(0, all.size()).filter(i -> !isMistaken(i)).toArray();
    Manifest wanted = manifest.with(IntStream.of(real).mapToObj(all::get).toList());
    List<Framing> registered = new SchemaImporter(connection).add(wanted, topic);
    for (int i = 0; i < real.length; i++) {
      framings.set(real[i], registered.get(i));
    }
  }

  /** An archive may list a schema only because a few longs, among others, begin like its id. */
  private boolean isMistaken(int position) {
    Manifest.Version version = manifest.schemas().get(position);
    return version.subject() == null
        && !certain.get(position)
        && sidesWithLongs.contains(version.key());
  }

  @Override
  public boolean changesKeys() {
    for (int i = 0; i < framings.size(); i++) {
      Manifest.Version was = manifest.schemas().get(i);
      if (was.key() && !was.inHeader() && !was.framing().equals(framings.get(i))) {
        return true;
      }
    }
    return false;
  }

  @Override
  public @Nullable ProducerRecord<byte[], byte[]> next() {
    ArchiveEntry entry = nextEntry();
    return entry == null
        ? null
        : new ProducerRecord<>(
            topic,
            entry.partition(),
            entry.timestamp() < 0 ? null : entry.timestamp(),
            entry.key().bytes(),
            entry.value().bytes(),
            entry.headers());
  }

  /** With its key and value as whole bytes. */
  private @Nullable ArchiveEntry nextEntry() {
    byte[] encoded = file.next();
    if (encoded == null) {
      return null;
    }
    try {
      ArchiveEntry entry = ArchiveEntry.read(encoded, file.schema());
      Header[] headers = entry.headers().toArray();
      Cell key = Cell.untyped(null, payload(entry.key(), headers, true));
      Cell value = Cell.untyped(null, payload(entry.value(), headers, false));
      return new ArchiveEntry(
          entry.partition(),
          entry.offset(),
          entry.timestamp(),
          new RecordHeaders(headers),
          key,
          value);
    } catch (IOException | RuntimeException e) {
      String why = e instanceof Fault fault ? fault.describe() : "";
      throw new Failure(
          "%s is damaged in record %d%s".formatted(file.path(), file.count(), why), e);
    }
  }

  private byte @Nullable [] payload(Cell cell, Header[] headers, boolean isKey) {
    if (cell.schema() == null) {
      if (cell.bytes() != null && cell.bytes().length == Long.BYTES && cell.bytes()[0] <= 0) {
        sidesWithLongs.add(isKey);
      }
      return cell.bytes();
    }
    byte[] body =
        cell.bytes() != null ? cell.bytes() : transcoder(cell.schema()).unpack(cell.typed());
    Framing framing = framings.get(cell.schema());
    byte[] payload = framing.inHeader() ? body : framing.before(body, 0);
    if (!framing.mayBeNumber(payload)) {
      certain.set(cell.schema());
    }
    if (!framing.inHeader()) {
      return payload;
    }
    String name = Framing.headerName(isKey);
    int last = headers.length - 1;
    while (!headers[last].key().equals(name)) {
      last--;
    }
    headers[last] = new RecordHeader(name, framing.before(headers[last].value(), framing.size()));
    return body;
  }

  private Transcoder transcoder(int position) {
    return transcoders.computeIfAbsent(
        position, unused -> new Transcoder(manifest.schemas().get(position), file.schema()));
  }
}
