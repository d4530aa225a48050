package dev.carryover.bind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.Default;
import dev.carryover.bind.classes.Member;
import dev.carryover.support.Fault;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A property's default, from {@link Default} or from what the source initialises it with. */
public final class Constant {
  /** Loaded only by an application that has defaults. */
  private static final class Json {
    static final ObjectMapper MAPPER =
        new ObjectMapper()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);
  }

  private final @Nullable String json;
  private final Supplier<@Nullable Object> value;
  private final Runnable check;

  private Constant(@Nullable String json, Supplier<@Nullable Object> value, Runnable check) {
    this.json = json;
    this.value = value;
    this.check = check;
  }

  /**
   * The default as its author spelled it, with plain text in quotes. It is null for one that a
   * schema must not state, which only a bean in JSON has.
   */
  public @Nullable String json() {
    return json;
  }

  /**
   * The default as a format sees the property's values, made anew each time. That of an {@link
   * OpaqueType} is a {@code JsonNode}.
   */
  public @Nullable Object value() {
    return value.get();
  }

  /** This waits until all types are known, since a record's default needs its properties. */
  void check() {
    check.run();
  }

  static Constant parse(String text, Resolver.Resolved property, String where) {
    JavaType type = property.type();
    JsonNode parsed = tryJson(text);
    boolean isJson =
        parsed != null
            && (parsed.isNull() ? property.nullable() : parsed.isTextual() || !isOnlyText(type));
    JsonNode json = isJson ? requireNonNull(parsed) : TextNode.valueOf(text);
    Supplier<@Nullable Object> value = () -> JsonValues.read(json, type, property.nullable());
    return new Constant(
        isJson ? text : json.toString(),
        value,
        () -> {
          try {
            // Only its own format can make a generated class.
            if (type.reachable().stream().noneMatch(OpaqueType.class::isInstance)) {
              var unused = value.get();
            }
          } catch (RuntimeException e) {
            throw new ConfigException(
                "The @Default of " + where + " is wrong" + Fault.of(e).describe());
          }
        });
  }

  /** Null where there is no initial value, or it only says what being nullable does. */
  static @Nullable Constant ofInitial(
      Member.@Nullable Initial initial, Resolver.Resolved property) {
    if (initial == null) {
      return null;
    }
    Conversion conversion = property.conversion();
    Supplier<@Nullable Object> value =
        conversion == null
            ? initial.value()
            : () -> conversion.toWire().apply(initial.value().get());
    if (!initial.isConstant()) {
      return new Constant(null, value, () -> {});
    }
    Object constant = value.get();
    String json = constant == null ? null : JsonValues.print(constant, property.type());
    return json == null ? null : parse(json, property, "an initial value");
  }

  private static @Nullable JsonNode tryJson(String text) {
    try {
      JsonNode json = Json.MAPPER.readTree(text);
      return json.isMissingNode() ? null : json;
    } catch (JsonProcessingException plainText) {
      return null;
    }
  }

  /** Then {@code 123} and {@code true} are text too. */
  private static boolean isOnlyText(JavaType type) {
    return type instanceof EnumType
        || (type instanceof ScalarType scalar && !JsonValues.takesOtherThanText(scalar.kind()));
  }
}
