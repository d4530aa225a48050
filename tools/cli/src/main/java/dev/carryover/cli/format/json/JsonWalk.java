package dev.carryover.cli.format.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.cli.console.Words;
import dev.carryover.cli.format.Listing;
import dev.carryover.cli.format.Listing.Fate;
import dev.carryover.json.schema.JsonPlace;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.Value;

/** Lists JSON as Jackson reads it, or MessagePack as msgpack-java does. A row includes its key. */
final class JsonWalk {
  private static final JsonFactory JSON =
      new JsonFactoryBuilder().disable(JsonFactory.Feature.CHARSET_DETECTION).build();

  /** A value as the reader keeps it, and what its schema says there. */
  record Known(JsonNode value, JsonPlace schema) {}

  private record Place(@Nullable Known known, Fate fate, String path) {
    Place property(String name) {
      Known part =
          known == null || !known.value().has(name)
              ? null
              : new Known(known.value().get(name), known.schema().property(name));
      return new Place(part, fate.inside(part != null), Listing.path(path, name));
    }

    Place item(int index) {
      Known part =
          known == null ? null : new Known(known.value().path(index), known.schema().item(index));
      return new Place(part, fate, path + "[" + index + "]");
    }
  }

  private final Listing out;
  private final int start;

  private JsonWalk(Listing out) {
    this.out = out;
    this.start = out.position();
  }

  static void list(Listing out, boolean isMessagePack, @Nullable Known reader) throws IOException {
    var walk = new JsonWalk(out);
    byte[] body = Arrays.copyOfRange(out.bytes, walk.start, out.bytes.length);
    Place root = new Place(reader, reader == null ? Fate.NONE : Fate.READ, "");
    if (isMessagePack) {
      try (MessageUnpacker in = MessagePack.newDefaultUnpacker(body)) {
        walk.packed(in, root);
      }
      return;
    }
    try (JsonParser in = JSON.createParser(body)) {
      if (in.nextToken() != null) {
        walk.text(in, root);
        if (in.nextToken() == null && out.position() < out.bytes.length) {
          out.frame(out.bytes.length, "white space");
        }
      }
    }
  }

  private void row(long read, Place place, String text) {
    Fate fate = place.path().isEmpty() ? Fate.NONE : place.fate();
    out.add(start + (int) read, fate, place.path(), text);
  }

  private void row(JsonParser in, Place place, String text) {
    row(in.currentLocation().getByteOffset(), place, text);
  }

  private void text(JsonParser in, Place place) throws IOException {
    switch (in.currentToken()) {
      case START_OBJECT -> {
        row(in, place, "object");
        Set<String> present = new HashSet<>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
          String name = in.currentName();
          present.add(name);
          in.nextToken();
          text(in, place.property(name));
        }
        defaults(place, present);
        row(in, place, "end");
      }
      case START_ARRAY -> {
        row(in, place, "array");
        for (int i = 0; in.nextToken() != JsonToken.END_ARRAY; i++) {
          text(in, place.item(i));
        }
        row(in, place, "end");
      }
      case VALUE_STRING -> row(in, place, Listing.quoted(in.getText()));
      default -> row(in, place, in.getText());
    }
  }

  private void packed(MessageUnpacker in, Place place) throws IOException {
    switch (in.getNextFormat().getValueType()) {
      case MAP -> {
        int size = in.unpackMapHeader();
        row(in.getTotalReadBytes(), place, "object of " + size);
        Set<String> present = new HashSet<>();
        for (int i = 0; i < size; i++) {
          requireWhole(in);
          String name = in.unpackString();
          present.add(name);
          packed(in, place.property(name));
        }
        defaults(place, present);
      }
      case ARRAY -> {
        int size = in.unpackArrayHeader();
        row(in.getTotalReadBytes(), place, Words.count(size, "item"));
        for (int i = 0; i < size; i++) {
          packed(in, place.item(i));
        }
      }
      default -> {
        requireWhole(in);
        Value value = in.unpackValue();
        String text =
            value.isStringValue()
                ? Listing.quoted(value.toString())
                : value.isBinaryValue()
                    ? Words.count(value.asBinaryValue().asByteArray().length, "byte")
                    : value.toString();
        row(in.getTotalReadBytes(), place, text);
      }
    }
  }

  /** The unpacker allocates the length that a value claims, but skips it without. */
  private void requireWhole(MessageUnpacker in) throws IOException {
    int at = start + (int) in.getTotalReadBytes();
    try (var ahead = MessagePack.newDefaultUnpacker(out.bytes, at, out.bytes.length - at)) {
      ahead.skipValue();
    }
  }

  private void defaults(Place place, Set<String> present) {
    if (place.known() == null) {
      return;
    }
    JsonPlace schema = place.known().schema();
    for (String name : schema.optional()) {
      if (!present.contains(name)) {
        out.unset(Listing.path(place.path(), name), schema.property(name).byDefault());
      }
    }
  }
}
