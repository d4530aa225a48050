package dev.carryover.json.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.dialect.Dialect;
import com.networknt.schema.dialect.Dialects;
import com.networknt.schema.format.Format;
import com.networknt.schema.keyword.AnnotationKeyword;
import dev.carryover.json.regex.BoundedRegex;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The drafts of JSON Schema, however a {@code $schema} or a {@code $ref} spells their addresses.
 */
final class Drafts {
  private static final String HOST = "(?:https?://)?(?:www\\.)?json-schema\\.org/";

  /** An address without a number, such as {@code json-schema.org/schema}, names no draft. */
  private static final Pattern DIALECT =
      Pattern.compile(
          HOST
              + "(?:draft[-/]?0?([4-7]|2019-09|2020-12)/?)?(?:(?:hyper-)?schema(?:\\.json)?)?/?(?:#/?)?");

  private static final Pattern META_SCHEMA =
      Pattern.compile(
          HOST + "((?:draft-0[467]|draft/2019-09|draft/2020-12)/(?:schema|meta/[a-z-]+))");

  /**
   * Replaces a format of the library's that takes quadratic time, overflows the stack or is too
   * strict.
   */
  private record BoundedFormat(String name, BoundedRegex pattern) implements Format {
    BoundedFormat(String name, String regex) {
      this(name, BoundedRegex.of(regex));
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public boolean matches(ExecutionContext context, String value) {
      return pattern.matches(value);
    }
  }

  private static final String POINTER = "(/([^/#~]|~[01])*)*";
  private static final String WORD = "([^\\s\"(),.:;<>@\\[\\\\\\]]|\\\\.)+|\"([^\"\\\\]|\\\\.)*\"";
  private static final String DOMAIN =
      "[\\p{L}\\p{M}\\p{N}-]+(\\.[\\p{L}\\p{M}\\p{N}-]+)*|\\[[\\w:.]+\\]";
  private static final List<Format> FORMATS =
      List.of(
          // The library's knows only the public top-level domains of its day.
          new BoundedFormat("email", "^(%1$s)(\\.(%1$s))*@(%2$s)$".formatted(WORD, DOMAIN)),
          new BoundedFormat("json-pointer", "^" + POINTER + "$"),
          new BoundedFormat("relative-json-pointer", "^(0|[1-9]\\d*)(#|" + POINTER + ")$"),
          new BoundedFormat("utc-millisec", "^\\d+(\\.\\d+)?$"),
          new BoundedFormat("style", "^\\s*.+?:[^;]+;?$"));

  private static final Dialect DRAFT_4 = adapted(Dialects.getDraft4());
  private static final Dialect DRAFT_7 = adapted(Dialects.getDraft7());
  private static final Map<String, Dialect> BY_NUMBER =
      Map.of(
          "4",
          DRAFT_4,
          "5",
          DRAFT_4, // It changed only the wording.
          "6",
          adapted(Dialects.getDraft6()),
          "7",
          DRAFT_7,
          "2019-09",
          adapted(Dialects.getDraft201909()),
          "2020-12",
          adapted(Dialects.getDraft202012()));

  private Drafts() {}

  /** Null for a meta-schema of someone's own. */
  static @Nullable Dialect named(String address) {
    Matcher spelled = DIALECT.matcher(address.strip().toLowerCase(Locale.ROOT));
    if (!spelled.matches()) {
      return null;
    }
    return spelled.group(1) == null ? DRAFT_7 : BY_NUMBER.get(spelled.group(1));
  }

  static boolean isOne(Dialect dialect) {
    return BY_NUMBER.values().stream().anyMatch(draft -> draft == dialect);
  }

  /** The text of a draft's own schema, which every validator has built in, or null. */
  static @Nullable String metaSchema(String address) {
    Matcher spelled = META_SCHEMA.matcher(address);
    if (!spelled.matches()) {
      return null;
    }
    try (InputStream text = Schema.class.getResourceAsStream("/" + spelled.group(1))) {
      return text == null ? null : new String(text.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Dialect adapted(Dialect draft) {
    Dialect.Builder builder =
        Dialect.builder(draft)
            .formats(FORMATS)
            // The library would log each unknown keyword, and remember it for good.
            .unknownKeywordFactory((keyword, context) -> null);
    for (ExactKeyword keyword : ExactKeyword.values()) {
      if (draft.getKeywords().containsKey(keyword.getValue())) {
        builder.keyword(keyword);
      }
    }
    if (!draft.getIdKeyword().equals("id")) {
      builder.keyword(new AnnotationKeyword("id"));
    }
    return builder.build();
  }
}
