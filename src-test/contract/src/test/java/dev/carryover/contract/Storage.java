package dev.carryover.contract;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.carryover.UnknownFieldsModule;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Base64;
import java.util.regex.Pattern;

/** The ways in which an application puts a value away. */
enum Storage {
  JACKSON {
    @Override
    byte[] put(Object value) throws IOException {
      return MAPPER.writeValueAsBytes(value);
    }

    @Override
    <T> T get(byte[] stored, Class<T> type) throws IOException {
      return MAPPER.readValue(stored, type);
    }
  },
  JAVA {
    @Override
    byte[] put(Object value) throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
      }
      return bytes.toByteArray();
    }

    @Override
    @SuppressWarnings("BanSerializableRead") // The bytes are the test's own.
    <T> T get(byte[] stored, Class<T> type) throws IOException, ClassNotFoundException {
      return type.cast(new ObjectInputStream(new ByteArrayInputStream(stored)).readObject());
    }
  };

  static final ObjectMapper MAPPER = new ObjectMapper().registerModule(new UnknownFieldsModule());

  abstract byte[] put(Object value) throws IOException;

  abstract <T> T get(byte[] stored, Class<T> type) throws IOException, ClassNotFoundException;

  @SuppressWarnings("unchecked") // It comes back as its own class.
  <T> T andBack(T value) throws Exception {
    return (T) get(put(value), value.getClass());
  }

  /**
   * All that the stored value gives away: its own bytes, and those of each text of Base64 in it.
   */
  String exposed(Object value) throws IOException {
    String stored = Topics.text(put(value));
    return stored
        + Pattern.compile("AQ[\\w-]{40,}")
            .matcher(stored)
            .results()
            .map(found -> found.group().substring(0, found.group().length() / 4 * 4))
            .map(text -> Topics.text(Base64.getUrlDecoder().decode(text)))
            .toList();
  }
}
