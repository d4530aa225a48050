package dev.carryover.json.bind;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.bind.EnumType;
import dev.carryover.json.schema.SchemaOutline;
import dev.carryover.json.syntax.DocumentReader;
import dev.carryover.json.syntax.IndexedDocument;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import org.jspecify.annotations.Nullable;

/** An enum, written as its symbol. */
final class JsonEnumCodec implements JsonCodec {
  private final EnumType type;
  private final @Nullable Object fallback;

  JsonEnumCodec(EnumType type) {
    this.type = type;
    this.fallback = type.fallback() == null ? null : type.fallback().constant();
  }

  /** Whether an unknown symbol that the other read is one of this enum's too. */
  boolean hasNameOf(JsonEnumCodec other) {
    return type.answersTo(other.type.simpleName()) || other.type.answersTo(type.simpleName());
  }

  @Override
  public Object read(DocumentReader in, DecodedDocument decoded, SchemaOutline outline) {
    String text = in.text();
    EnumType.Symbol symbol = type.symbol(text);
    if (symbol != null) {
      return symbol.constant();
    }
    if (decoded.mode() == Mode.KEY) {
      throw new Fault("the key has a symbol that " + type.simpleName() + " lacks");
    }
    if (fallback == null) {
      throw new Fault(type.simpleName() + " lacks the symbol, and has no @Default to read it as");
    }
    EnumType.Symbol meant = type.spelledOtherwise(text);
    if (meant != null) {
      return meant.constant();
    }
    decoded.hasSymbols = true;
    return new Memo(Memo.Kind.SYMBOL, fallback, new Object[0], 0);
  }

  @Override
  public boolean write(JsonWriteContext context, Object value, int node, SchemaOutline outline) {
    if (node != IndexedDocument.NONE) {
      DecodedDocument decoded = context.decoded();
      if (decoded.isSymbol(node) && value == fallback) {
        context.outgrown |= context.isForeign && !outline.allows(decoded.document().tree(node));
        return context.copy(node);
      }
      // Another schema may list only the symbol's own spelling.
      if (decoded.isIntact(this, value, node) && !(context.isForeign && hasNotations())) {
        return context.copy(node);
      }
    }
    context.out.text(type.symbolOf(type.valueClass().cast(value)).name());
    return false;
  }

  @Override
  public boolean isOwnMemo() {
    return fallback == null;
  }

  @Override
  public boolean learnsFromNode() {
    return false;
  }

  @Override
  public boolean patch(Patch patch, Object value, Object memo, SchemaOutline outline) {
    return value == Memo.valueOf(memo);
  }

  /** Whether the value is the constant that stands for unknown symbols. */
  boolean isFallback(@Nullable Object value) {
    return value != null && value == fallback;
  }

  @Override
  public ObjectNode describe(JsonSchemaDeriver deriver) {
    ObjectNode schema = JsonSchemaDeriver.typed("string");
    if (fallback == null || !deriver.isOpen()) {
      type.symbols().stream().map(EnumType.Symbol::name).forEach(schema.putArray("enum")::add);
    }
    return schema;
  }

  @Override
  public boolean hasNotations() {
    return type.hasOtherSpellings();
  }

  @Override
  public boolean isTransparent() {
    return fallback == null;
  }

  @Override
  public boolean hidesSymbols() {
    return fallback != null;
  }
}
