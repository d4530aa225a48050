package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Scalar;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.schema.DeclaredNotation;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import java.time.DateTimeException;
import java.util.Set;

/**
 * A date, time or duration. It reads every notation whose meaning is certain. A changed value keeps
 * the notation that it came in, and any other takes the one that the output schema asks for.
 */
record JsonTimeCodec(ScalarType type) implements JsonCodec {
  static final Set<Scalar> KINDS =
      Set.of(
          Scalar.INSTANT,
          Scalar.OFFSET_DATE_TIME,
          Scalar.ZONED_DATE_TIME,
          Scalar.DURATION,
          Scalar.LOCAL_DATE,
          Scalar.LOCAL_TIME,
          Scalar.LOCAL_DATE_TIME,
          Scalar.OFFSET_TIME,
          Scalar.YEAR,
          Scalar.YEAR_MONTH);

  private enum Notation {
    /** ISO 8601. */
    TEXT,
    /** Such as {@code [2024,1,2]}. */
    FIELDS,
    /** Such as {@code 1700000000.500000000}. */
    SECONDS,
    /** A whole number of some unit. */
    COUNT
  }

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    Notation notation = notationOf(in, outline);
    if (notation == Notation.TEXT) {
      return type.kind().parse(in.text());
    }
    decoded.hasOtherNotation = true;
    try {
      return switch (notation) {
        case FIELDS -> TimeArrays.read(type.kind(), in.index().tree(IndexedDocument.ROOT));
        case SECONDS -> TimeNumbers.fromSeconds(type.kind(), ExactNumbers.decimal(in.number()));
        default ->
            TimeNumbers.fromCount(
                type, outline.notation(), ExactNumbers.whole(in.number()).longValueExact());
      };
    } catch (DateTimeException | ArithmeticException quotesPayload) {
      throw new Fault("the value is no " + type.valueClass().getSimpleName());
    }
  }

  private Notation notationOf(DocumentReader in, SchemaOutline outline) {
    JsonNodeType kind = in.kind();
    if (kind != JsonNodeType.NUMBER) {
      return kind == JsonNodeType.ARRAY && TimeArrays.suit(type.kind())
          ? Notation.FIELDS
          : Notation.TEXT;
    }
    return in.isInteger() || !maySpellSeconds(outline.notation())
        ? Notation.COUNT
        : Notation.SECONDS;
  }

  private boolean maySpellSeconds(DeclaredNotation declared) {
    return TimeNumbers.hasSeconds(type.kind())
        && declared.connectName() == null
        && !declared.isMillis();
  }

  private Notation notationFor(DeclaredNotation declared) {
    if (declared.allows("string")) {
      return Notation.TEXT;
    }
    if (declared.allows("array") && TimeArrays.suit(type.kind())) {
      return Notation.FIELDS;
    }
    if (!declared.allowsNumbers()) {
      return Notation.TEXT; // Validation says what is wrong.
    }
    // Jackson declares a Duration as an integer, and then writes it with a fraction.
    boolean takesFraction = declared.allows("number") || type.kind() == Scalar.DURATION;
    return takesFraction && maySpellSeconds(declared) ? Notation.SECONDS : Notation.COUNT;
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    Object before = node == IndexedDocument.NONE ? null : context.decoded().value(node);
    Notation readAs =
        type.valueClass().isInstance(before)
            ? notationOf(context.decoded().document().reader(node), outline)
            : null;
    Notation notation =
        readAs == null || context.isForeign ? notationFor(outline.notation()) : readAs;
    boolean isSame = value.equals(before);
    // Under another schema, the same number may count other units.
    if (isSame && (!context.isForeign || (readAs == Notation.TEXT && notation == Notation.TEXT))) {
      return context.copy(node);
    }
    Object time = isSame ? value : type.fit(type.valueClass().cast(value));
    context.hasOtherNotation |= notation != Notation.TEXT;
    DocumentWriter out = context.out;
    try {
      switch (notation) {
        case TEXT -> out.text(type.kind().print(time));
        case FIELDS -> out.tree(TimeArrays.write(type.kind(), time), false);
        case SECONDS -> out.number(DecimalNode.valueOf(TimeNumbers.toSeconds(time)));
        case COUNT ->
            out.number(LongNode.valueOf(TimeNumbers.toCount(type, outline.notation(), time)));
      }
    } catch (DateTimeException | ArithmeticException quotesPayload) {
      throw new DoesNotFitSchemaException("the time is out of range in the schema's unit");
    }
    return false;
  }

  @Override
  public boolean isOwnMemo() {
    return true;
  }

  @Override
  public boolean isIntact(Object value, Object memo) {
    return value.equals(memo);
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    return JsonSchemaDeriver.typed("string");
  }

  @Override
  public boolean hasNotations() {
    return true;
  }
}
