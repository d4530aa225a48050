package dev.carryover.cli.archive;

import dev.carryover.cli.schema.WriterSchemas;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Body;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Mode;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.util.Arrays;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryData;
import org.jspecify.annotations.Nullable;

/** Moves the Avro bodies of one version into an archive's union, and out again. */
final class Transcoder {
  private final ParsedSchema own;
  private final ParsedSchema union;
  private final Decoder unionReader;
  private final Encoder encoder;

  /** The branch's position as Avro writes it, if bodies are stored as they are. */
  private final byte @Nullable [] branch;

  Transcoder(Manifest.Version version, Schema layout) {
    this.own = version.loaded().parsed();
    String text = ArchiveEntry.union(layout, version.key()).toString();
    this.union = own.format().parse(new SchemaText(version.schema().type(), text), Map.of(), null);
    this.unionReader = WriterSchemas.decoder(union, null, Mode.DROP);
    this.encoder = own.format().encoder(Encoder.Options.generic(Mode.DROP, null, false));
    this.branch = version.branch() == null ? null : varint(version.branch());
  }

  private static byte[] varint(int number) {
    byte[] bytes = new byte[5];
    return Arrays.copyOf(bytes, BinaryData.encodeInt(number, bytes, 0));
  }

  /**
   * The cell for a body and the value that it reads as. Every body is taken out again at once, so
   * an archive never holds one that would come back changed.
   *
   * @throws Fault if the union cannot hold the value exactly
   */
  ArchiveEntry.Cell pack(int schema, byte[] body, @Nullable Object value) {
    if (branch != null) {
      byte[] typed = Arrays.copyOf(branch, branch.length + body.length);
      System.arraycopy(body, 0, typed, branch.length, body.length);
      return new ArchiveEntry.Cell(typed, schema, null);
    }
    byte[] typed = encode(value, union);
    byte[] back = unpack(typed);
    if (Arrays.equals(back, body)) {
      return new ArchiveEntry.Cell(typed, schema, null);
    }
    if (Arrays.equals(back, encode(value, own))) {
      // The same value, spelt as we would not: in blocks, or with overlong varints.
      return new ArchiveEntry.Cell(typed, schema, body);
    }
    throw new DoesNotFitSchemaException("the value would come back changed");
  }

  byte[] unpack(byte[] typed) {
    return branch != null
        ? Arrays.copyOfRange(typed, branch.length, typed.length)
        : encode(unionReader.read(typed, 0), own);
  }

  private byte[] encode(@Nullable Object value, ParsedSchema schema) {
    return encoder.write(value, null, schema, false).finish(Body.START);
  }
}
