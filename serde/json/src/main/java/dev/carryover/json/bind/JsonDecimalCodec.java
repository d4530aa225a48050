package dev.carryover.json.bind;

import static dev.carryover.json.schema.DeclaredNotation.CONNECT_DECIMAL;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.Digits;
import dev.carryover.bind.ScalarType;
import dev.carryover.json.schema.DeclaredNotation;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.DocumentWriter;
import dev.carryover.json.syntax.ExactNumbers;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.json.syntax.Syntax;
import dev.carryover.support.Fault;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/**
 * A {@code BigDecimal}. It is a number unless the schema says otherwise: a string of digits, or for
 * Kafka Connect and Debezium its unscaled value in Base64.
 */
record JsonDecimalCodec(ScalarType type) implements JsonCodec {
  /** Debezium's object of a {@code scale} and a {@code value}. */
  private static final String VARIABLE_SCALE = "io.debezium.data.VariableScaleDecimal";

  /** Arithmetic on more digits, or at a further scale, could take minutes. */
  private static final int MAX_DIGITS = 10_000;

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    if (in.kind() == JsonNodeType.NUMBER) {
      BigDecimal number = ExactNumbers.decimal(in.number());
      // MessagePack's numbers have no scale, so the declared one comes back where that is exact.
      Digits digits = in.syntax() == Syntax.MESSAGE_PACK ? type.digits() : null;
      return digits != null && number.stripTrailingZeros().scale() <= digits.scale()
          ? number.setScale(digits.scale(), RoundingMode.UNNECESSARY)
          : number;
    }
    decoded.hasOtherNotation = true;
    DeclaredNotation declared = outline.notation();
    if (VARIABLE_SCALE.equals(declared.connectName())) {
      in.expect(JsonNodeType.OBJECT);
      IndexedDocument document = in.index();
      int value = HiddenKeys.keyNamed("value", document, IndexedDocument.ROOT);
      int scale = HiddenKeys.keyNamed("scale", document, IndexedDocument.ROOT);
      if (value == IndexedDocument.NONE
          || scale == IndexedDocument.NONE
          || document.members(IndexedDocument.ROOT) != 2) {
        throw new Fault("a VariableScaleDecimal consists of a scale and a value");
      }
      return new BigDecimal(unscaled(document.binary(value + 1)), scale(document.tree(scale + 1)));
    }
    if (CONNECT_DECIMAL.equals(declared.connectName())) {
      return new BigDecimal(
          unscaled(in.binary()), scale(declared.connectParameters().path("scale")));
    }
    // Without the schema's word for it, a string such as "1234" could as well be Base64.
    in.expect(declared.types().contains("string") ? JsonNodeType.STRING : JsonNodeType.NUMBER);
    return type.kind().parse(in.text());
  }

  private static BigInteger unscaled(byte[] bytes) {
    if (bytes.length == 0 || bytes.length > MAX_DIGITS) {
      throw new Fault("a decimal needs from 1 to " + MAX_DIGITS + " bytes");
    }
    return new BigInteger(bytes);
  }

  /** It is text among a schema's parameters. */
  private static int scale(JsonNode given) {
    if (!given.asText().matches("-?\\d{1,4}")) {
      throw new Fault("the decimal's scale is missing, or is no integer of up to 4 digits");
    }
    return Integer.parseInt(given.asText());
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    Object before = node == IndexedDocument.NONE ? null : context.decoded().value(node);
    JsonNodeType readAs =
        before instanceof BigDecimal ? context.decoded().document().kind(node) : null;
    boolean isSame = value.equals(before);
    if (isSame && !context.isForeign) {
      return context.copy(node);
    }
    BigDecimal decimal = (BigDecimal) (isSame ? value : type.fit(value));
    DeclaredNotation declared = outline.notation();
    boolean isNumber =
        (readAs == null || context.isForeign)
            ? declared.allowsNumbers() || !declared.allows("string")
            : readAs == JsonNodeType.NUMBER;
    DocumentWriter out = context.out;
    if (VARIABLE_SCALE.equals(declared.connectName())) {
      context.hasOtherNotation = true;
      out.tree(
          JsonNodeFactory.instance
              .objectNode()
              .put("scale", decimal.scale())
              .put("value", decimal.unscaledValue().toByteArray()),
          false);
      return false;
    }
    boolean isConnects = CONNECT_DECIMAL.equals(declared.connectName());
    if (isConnects) {
      JsonNode parameters = declared.connectParameters();
      int precision = parameters.path("connect.decimal.precision").asInt(MAX_DIGITS);
      decimal =
          new Digits(Math.min(precision, MAX_DIGITS), scale(parameters.path("scale"))).fit(decimal);
    }
    context.hasOtherNotation |= !isNumber;
    if (!isNumber && isConnects) {
      out.binary(decimal.unscaledValue().toByteArray());
    } else if (!isNumber) {
      out.text(type.kind().print(decimal));
    } else if (readAs == JsonNodeType.NUMBER
        && isSame
        && decimal.scale() == ((BigDecimal) value).scale()) {
      return context.copy(node);
    } else {
      out.number(DecimalNode.valueOf(decimal));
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
    return JsonSchemaDeriver.typed("number");
  }

  @Override
  public boolean hasNotations() {
    return true;
  }
}
