package dev.carryover.cli.records.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that were read ahead. They wait in a temporary file, since stdin cannot be read twice. */
final class HeldRows implements Closeable {
  /**
   * @param position how many characters of the input have been read with it
   */
  record Row(long line, long position, List<String> cells) {}

  private final FileChannel file;
  private final DataOutputStream out;
  private final DataInputStream in;
  private long count;

  HeldRows() throws IOException {
    file = FileChannel.open(Files.createTempFile("carryover", null), READ, WRITE, DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file)));
  }

  void add(Row row) throws IOException {
    out.writeLong(row.line());
    out.writeLong(row.position());
    out.writeInt(row.cells().size());
    for (String cell : row.cells()) {
      byte[] bytes = cell.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    }
    count++;
  }

  /** Ends the adding. */
  void rewind() throws IOException {
    out.flush();
    file.position(0);
  }

  @Nullable Row next() throws IOException {
    if (count == 0) {
      return null;
    }
    count--;
    var row = new Row(in.readLong(), in.readLong(), new ArrayList<>());
    for (int left = in.readInt(); left > 0; left--) {
      row.cells().add(new String(in.readNBytes(in.readInt()), UTF_8));
    }
    return row;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
