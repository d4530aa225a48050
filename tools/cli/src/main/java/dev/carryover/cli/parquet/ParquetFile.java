package dev.carryover.cli.parquet;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Map;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows in groups that fit a small heap. This is the job of Parquet's {@code ParquetWriter},
 * which cannot be built without Hadoop's classes.
 */
final class ParquetFile {
  private static final long HEAP_PER_GROUP = 64 << 20;

  /** The least and greatest value of each column in each group stay in memory until the end. */
  private static final int STATISTICS_LENGTH = 64;

  private final ParquetProperties properties =
      ParquetProperties.builder().withStatisticsTruncateLength(STATISTICS_LENGTH).build();
  private final MessageType schema;
  private final PageCodec codec;
  private final ParquetFileWriter file;
  private @Nullable Group group;

  ParquetFile(FileChannel channel, MessageType schema, PageCodec codec) throws IOException {
    this.schema = schema;
    this.codec = codec;
    this.file =
        new ParquetFileWriter(
            new Output(channel),
            schema,
            ParquetFileWriter.Mode.CREATE,
            HEAP_PER_GROUP,
            0,
            properties.getColumnIndexTruncateLength(),
            STATISTICS_LENGTH,
            true);
    file.start();
  }

  RowWriter startRow() throws IOException {
    if (group != null && group.out.heap() >= HEAP_PER_GROUP) {
      group.write();
      group = null;
    }
    if (group == null) {
      group = new Group();
    }
    group.rows++;
    group.out.startRow();
    return group.out;
  }

  /** Writes the footer, and leaves the channel open. */
  void finish() throws IOException {
    if (group != null) {
      group.write();
    }
    file.end(Map.of());
  }

  private final class Group {
    final ColumnChunkPageWriteStore pages =
        new ColumnChunkPageWriteStore(
            codec,
            schema,
            properties.getAllocator(),
            properties.getColumnIndexTruncateLength(),
            true);
    final ColumnWriteStore columns = properties.newColumnWriteStore(schema, pages);
    final RowWriter out =
        new RowWriter(new ColumnIOFactory().getColumnIO(schema).getRecordWriter(columns));
    long rows;

    void write() throws IOException {
      out.finish();
      file.startBlock(rows);
      columns.flush();
      pages.flushToFileWriter(file);
      file.endBlock();
      columns.close();
      pages.close();
    }
  }

  private record Output(FileChannel channel) implements OutputFile {
    @Override
    public PositionOutputStream create(long blockSize) {
      var counted =
          new CountingOutputStream(
              new BufferedOutputStream(Channels.newOutputStream(channel), 1 << 16));
      return new DelegatingPositionOutputStream(counted) {
        @Override
        public long getPos() {
          return counted.getByteCount();
        }

        @Override
        public void close() throws IOException {
          flush();
        }
      };
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSize) {
      return create(blockSize);
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
