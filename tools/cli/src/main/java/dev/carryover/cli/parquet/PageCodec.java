package dev.carryover.cli.parquet;

import com.github.luben.zstd.Zstd;
import dev.carryover.cli.console.Failure;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;

/** Compresses pages with the libraries that Kafka uses. Parquet's own codecs need Hadoop. */
record PageCodec(CompressionCodecName getCodecName) implements BytesInputCompressor {
  /** By a value of {@code --codec}. */
  static PageCodec named(String name) {
    return new PageCodec(
        switch (name) {
          case "NONE" -> CompressionCodecName.UNCOMPRESSED;
          case "DEFLATE" -> CompressionCodecName.GZIP;
          case "SNAPPY" -> CompressionCodecName.SNAPPY;
          case "ZSTANDARD" -> CompressionCodecName.ZSTD;
          default ->
              throw Failure.misuse("Parquet's codecs are snappy, zstandard, deflate and none");
        });
  }

  @Override
  public BytesInput compress(BytesInput page) throws IOException {
    var bytes = new ByteArrayOutputStream(Math.toIntExact(page.size()));
    try (OutputStream out =
        getCodecName == CompressionCodecName.GZIP ? new GZIPOutputStream(bytes) : bytes) {
      page.writeAllTo(out);
    }
    return BytesInput.from(
        switch (getCodecName) {
          case SNAPPY -> Snappy.compress(bytes.toByteArray());
          case ZSTD -> Zstd.compress(bytes.toByteArray());
          default -> bytes.toByteArray();
        });
  }

  @Override
  public void release() {}
}
