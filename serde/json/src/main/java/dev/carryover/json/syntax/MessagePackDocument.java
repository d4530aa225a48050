package dev.carryover.json.syntax;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.FloatNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import dev.carryover.support.Fault;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** MessagePack with JSON's data model, plus binary values. */
public final class MessagePackDocument extends IndexedDocument {
  // Tables by tag, since no predictor can learn a switch on the sizes of numbers.
  private static final @Nullable JsonNodeType[] KINDS = new JsonNodeType[256];
  private static final byte[] WIDTHS = new byte[256];

  static {
    for (int tag = 0; tag < 256; tag++) {
      KINDS[tag] = kindOf(tag);
      WIDTHS[tag] = (byte) widthOf(tag);
    }
  }

  MessagePackDocument(byte[] bytes, int start) {
    super(bytes, start);
  }

  @Override
  int scan(int at) {
    int tag = byteAt(at) & 0xFF;
    JsonNodeType kind = KINDS[tag];
    if (kind == JsonNodeType.OBJECT || kind == JsonNodeType.ARRAY) {
      return container(at, tag, kind);
    }
    int end;
    if (kind == JsonNodeType.STRING) {
      end = string(at, tag);
    } else if (kind == JsonNodeType.BINARY) {
      end = pastHeader(at, tag) + length(at, tag, 0);
    } else if (kind != null) {
      end = pastHeader(at, tag);
    } else {
      throw at(
          at,
          new Fault(
              "a MessagePack type is reserved or an extension, which JSON Schema cannot describe"));
    }
    addScalar(at, end);
    return end;
  }

  private int pastHeader(int at, int tag) {
    if (WIDTHS[tag] >= bytes.length - at) {
      throw at(at, truncated());
    }
    return at + 1 + WIDTHS[tag];
  }

  /** The mask is for a tag that holds the length itself. */
  private int length(int at, int tag, int mask) {
    int left = bytes.length - pastHeader(at, tag);
    long claimed = WIDTHS[tag] == 0 ? tag & mask : unsigned(at + 1, WIDTHS[tag]);
    if (claimed > left) {
      throw at(at, impossible("length", claimed, left));
    }
    return (int) claimed;
  }

  private int container(int from, int tag, JsonNodeType kind) {
    int size = length(from, tag, 0x0F);
    position = from;
    enter();
    int node = open(from);
    int at = pastHeader(from, tag);
    for (int i = 0; i < size; i++) {
      at = scan(kind == JsonNodeType.OBJECT ? key(at) : at);
    }
    if (kind == JsonNodeType.OBJECT) {
      requireDistinctKeys(node, size);
    }
    close(node, at);
    leave();
    return at;
  }

  private int key(int at) {
    int tag = byteAt(at) & 0xFF;
    if (KINDS[tag] != JsonNodeType.STRING) {
      throw at(
          at, new Fault("a map has a key that is not a string, which JSON Schema cannot describe"));
    }
    int end = string(at, tag);
    addKey(at, end, hash(bytes, at + 1 + WIDTHS[tag], end));
    return end;
  }

  private int string(int at, int tag) {
    int length = length(at, tag, 0x1F);
    int from = at + 1 + WIDTHS[tag];
    if (!isShortAscii(bytes, from, length) && !isAscii(from, from + length)) {
      requireUtf8(from, from + length);
    }
    return from + length;
  }

  private boolean isAscii(int from, int to) {
    int all = 0;
    for (int at = from; at < to; at++) {
      all |= bytes[at];
    }
    return all >= 0;
  }

  private static @Nullable JsonNodeType kindOf(int tag) {
    if (tag < 0x80 || tag >= 0xE0) {
      return JsonNodeType.NUMBER;
    }
    if (tag < 0xC0) {
      return tag < 0x90
          ? JsonNodeType.OBJECT
          : tag < 0xA0 ? JsonNodeType.ARRAY : JsonNodeType.STRING;
    }
    return switch (tag) {
      case 0xC0 -> JsonNodeType.NULL;
      case 0xC2, 0xC3 -> JsonNodeType.BOOLEAN;
      case 0xC4, 0xC5, 0xC6 -> JsonNodeType.BINARY;
      case 0xCA, 0xCB, 0xCC, 0xCD, 0xCE, 0xCF, 0xD0, 0xD1, 0xD2, 0xD3 -> JsonNodeType.NUMBER;
      case 0xD9, 0xDA, 0xDB -> JsonNodeType.STRING;
      case 0xDC, 0xDD -> JsonNodeType.ARRAY;
      case 0xDE, 0xDF -> JsonNodeType.OBJECT;
      default -> null;
    };
  }

  /** The size of the number or length that follows the tag. */
  private static int widthOf(int tag) {
    return switch (tag) {
      case 0xC4, 0xCC, 0xD0, 0xD9 -> 1;
      case 0xC5, 0xCD, 0xD1, 0xDA, 0xDC, 0xDE -> 2;
      case 0xC6, 0xCA, 0xCE, 0xD2, 0xDB, 0xDD, 0xDF -> 4;
      case 0xCB, 0xCF, 0xD3 -> 8;
      default -> 0;
    };
  }

  /** For a width of at least one. */
  private long unsigned(int at, int width) {
    return Long.reverseBytes(word(bytes, at)) >>> (64 - 8 * width);
  }

  private int tag(int node) {
    return bytes[from(node)] & 0xFF;
  }

  private int contentOf(int node) {
    return from(node) + 1 + WIDTHS[tag(node)];
  }

  @Override
  public JsonNodeType kind(int node) {
    return Objects.requireNonNull(KINDS[tag(node)]);
  }

  @Override
  public String text(int node) {
    return text(bytes, contentOf(node), to(node) - contentOf(node));
  }

  @Override
  public boolean spells(int key, byte[] name) {
    return Arrays.equals(bytes, contentOf(key), to(key), name, 0, name.length);
  }

  @Override
  public byte[] binary(int node) {
    return kind(node) == JsonNodeType.BINARY
        ? Arrays.copyOfRange(bytes, contentOf(node), to(node))
        : super.binary(node);
  }

  @Override
  public boolean isTrue(int node) {
    return tag(node) == 0xC3;
  }

  @Override
  public long plainInteger(int node) {
    int tag = tag(node);
    int width = WIDTHS[tag];
    if (width == 0) {
      return (byte) tag;
    }
    long bits = unsigned(from(node) + 1, width);
    if (tag >= 0xD0) {
      return (bits << (64 - 8 * width)) >> (64 - 8 * width);
    }
    return tag < 0xCC || bits < 0 ? NOT_PLAIN : bits;
  }

  @Override
  public boolean isInteger(int node) {
    return tag(node) != 0xCA && tag(node) != 0xCB;
  }

  @Override
  public JsonNode number(int node) {
    return switch (tag(node)) {
      case 0xCA -> FloatNode.valueOf(Float.intBitsToFloat((int) unsigned(from(node) + 1, 4)));
      case 0xCB -> DoubleNode.valueOf(real(node));
      case 0xCF ->
          plainInteger(node) == NOT_PLAIN
              ? BigIntegerNode.valueOf(
                  new BigInteger(1, Arrays.copyOfRange(bytes, from(node) + 1, to(node))))
              : integer(plainInteger(node));
      default -> integer(plainInteger(node));
    };
  }

  @Override
  public double real(int node) {
    return tag(node) == 0xCB
        ? Double.longBitsToDouble(unsigned(from(node) + 1, 8))
        : number(node).doubleValue();
  }

  @Override
  public float single(int node) {
    return number(node).floatValue();
  }
}
