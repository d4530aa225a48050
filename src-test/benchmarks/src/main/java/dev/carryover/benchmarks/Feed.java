package dev.carryover.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;

/** The records of a topic, which may have several writers. */
record Feed(List<Schema> writers, List<Message> messages) {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Message(int writer, byte[] body) {}

  /** Large records are fewer, so that a feed stays near this size. */
  private static final int BYTES = 8 << 20;

  /** Each writer once, and then in a seeded order. */
  static Feed of(List<Schema> writers, int records) {
    Random random = new Random(1);
    return of(writers, records, i -> i < writers.size() ? i : random.nextInt(writers.size()));
  }

  static Feed inTurn(List<Schema> writers, int records) {
    return of(writers, records, i -> i % writers.size());
  }

  private static Feed of(List<Schema> writers, int records, IntUnaryOperator writerAt) {
    Data data = new Data();
    List<Message> messages = new ArrayList<>();
    for (int i = 0, bytes = 0; i < records && bytes < BYTES; i++) {
      int writer = writerAt.applyAsInt(i);
      messages.add(new Message(writer, data.body(writers.get(writer))));
      bytes += messages.get(i).body().length;
    }
    return new Feed(writers, messages);
  }

  /** Container files of one record each. */
  static Feed read(List<Path> files) {
    Feed feed = new Feed(new ArrayList<>(), new ArrayList<>());
    for (Path file : files) {
      try (var in = new DataFileStream<>(Files.newInputStream(file), new GenericDatumReader<>())) {
        ByteBuffer block = in.nextBlock();
        byte[] body = new byte[block.remaining()];
        block.get(body);
        feed.messages.add(new Message(feed.writers.size(), body));
        feed.writers.add(in.getSchema());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return feed;
  }
}
