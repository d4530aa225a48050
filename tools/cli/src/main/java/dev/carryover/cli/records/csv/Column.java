package dev.carryover.cli.records.csv;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Digits;
import dev.carryover.cli.format.JsonText;
import dev.carryover.cli.format.Plain;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A top-level field, between its plain JSON and a cell. What {@link #print} gives, {@link #read}
 * turns back. Outside a column of text, a cell that begins with a brace, bracket or quote is JSON.
 * That is how lists and records are written, and any value whose bare form would be misread.
 */
final class Column {
  private static final Pattern JSON_WORD =
      Pattern.compile("true|false|null|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final Pattern HAS_EXPONENT = Pattern.compile(".*[eE]\\+?\\d+");
  private static final int SHOWN = 40;

  private enum Kind {
    TEXT,
    BOOLEAN,
    /** An integer, or a decimal with a fixed scale. */
    EXACT_NUMBER,
    NUMBER,
    TIME,
    OTHER
  }

  final FieldView field;
  private final TypeView type;
  private final Kind kind;

  /** What an empty cell stands for. Null leaves the field out, so that it gets its default. */
  private final @Nullable JsonNode whenEmpty;

  Column(FieldView field) {
    this.field = field;
    this.type = field.type() instanceof TypeView.NullableView orNull ? orNull.type() : field.type();
    this.kind = type instanceof TypeView.ScalarView scalar ? kindOf(scalar) : Kind.OTHER;
    if (field.type() instanceof TypeView.NullableView) {
      this.whenEmpty = NODES.nullNode();
    } else {
      boolean needsText = kind == Kind.TEXT && !field.nullable() && field.defaultJson() == null;
      this.whenEmpty = needsText ? NODES.textNode("") : null;
    }
  }

  private static Kind kindOf(TypeView.ScalarView type) {
    return switch (type.kind()) {
      case STRING, BYTES, URI -> Kind.TEXT;
      case BOOLEAN -> Kind.BOOLEAN;
      case BYTE, SHORT, INT, LONG, BIG_INTEGER -> Kind.EXACT_NUMBER;
      case BIG_DECIMAL -> type.digits() == null ? Kind.NUMBER : Kind.EXACT_NUMBER;
      case FLOAT, DOUBLE -> Kind.NUMBER;
      default -> {
        // A time that the format itself calls only an integer, as Debezium's are, is that in JSON.
        if (type.stored() instanceof TypeView.ScalarView stored
            && stored.spelling().equals(type.spelling())
            && kindOf(stored) == Kind.EXACT_NUMBER) {
          yield Kind.EXACT_NUMBER;
        }
        yield TimeCells.reads(type.kind()) ? Kind.TIME : Kind.OTHER;
      }
    };
  }

  boolean isNumeric() {
    return kind == Kind.NUMBER || kind == Kind.EXACT_NUMBER;
  }

  /** Throws a {@link Fault} for a value that no cell would give back. */
  String print(JsonNode value) {
    if (value.equals(whenEmpty)) {
      return "";
    } else if (kind == Kind.TEXT) {
      return TextGuard.add(Plain.text(value));
    } else if (value.isNumber() || value.isBoolean()) {
      return value.asText();
    }
    return value.isTextual() && isBare(value.textValue())
        ? value.textValue()
        : JsonText.toString(value);
  }

  private boolean isBare(String text) {
    if (kind == Kind.TIME) {
      return TimeCells.isIso(((TypeView.ScalarView) type).kind(), text);
    }
    return kind == Kind.OTHER
        && !TextGuard.isNeeded(text)
        && !text.isBlank()
        && !isJson(text)
        && !text.equals("null")
        && text.equals(text.strip());
  }

  private static boolean isJson(String cell) {
    return "{[\"".indexOf(cell.charAt(0)) >= 0;
  }

  /** Null if the field is to be left out. Throws a {@link Fault} for a bad or doubtful cell. */
  @Nullable JsonNode read(String cell, NumberCells numbers, TimeCells times) {
    String text = kind == Kind.TEXT ? cell : cell.strip();
    if (text.isEmpty()) {
      return whenEmpty;
    } else if (kind == Kind.TEXT) {
      return NODES.textNode(TextGuard.remove(text));
    } else if (hasSymbol(text)) {
      return NODES.textNode(text);
    } else if (isJson(text)) {
      return JsonText.parse(text);
    }
    return switch (kind) {
      case BOOLEAN -> bool(text);
      case EXACT_NUMBER -> {
        Digits digits = ((TypeView.ScalarView) type).digits();
        int scale = digits == null ? 0 : digits.scale();
        JsonNode number = numbers.read(text, scale == 0);
        if (!number.isIntegralNumber()
            && number.decimalValue().scale() < scale
            && HAS_EXPONENT.matcher(text).matches()) {
          throw new Fault(text + " may be a longer number that a spreadsheet cut. Save all digits");
        }
        yield number;
      }
      case NUMBER -> {
        JsonNode word = NODES.textNode(text);
        yield Plain.isNotFinite(word) ? word : numbers.read(text, false);
      }
      case TIME -> NODES.textNode(times.read(((TypeView.ScalarView) type).kind(), text));
      default -> JSON_WORD.matcher(text).matches() ? JsonText.parse(text) : symbolOrText(text);
    };
  }

  private static JsonNode bool(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true", "yes", "y", "t", "1" -> NODES.booleanNode(true);
      case "false", "no", "n", "f", "0" -> NODES.booleanNode(false);
      default -> throw new Fault("expected true or false, and found " + quoted(text));
    };
  }

  private List<TypeView.EnumView.Symbol> symbols() {
    return type instanceof TypeView.EnumView named ? named.symbols() : List.of();
  }

  private boolean hasSymbol(String text) {
    for (var symbol : symbols()) {
      if (symbol.name().equals(text)) {
        return true;
      }
    }
    return false;
  }

  private JsonNode symbolOrText(String text) {
    var alike = symbols().stream().filter(each -> each.name().equalsIgnoreCase(text)).toList();
    return NODES.textNode(alike.size() == 1 ? alike.get(0).name() : text);
  }

  /** The start of a cell, for a message. */
  static String quoted(String cell) {
    return "\"" + (cell.length() > SHOWN ? cell.substring(0, SHOWN) + "..." : cell) + "\"";
  }
}
