package dev.carryover.registry.internal.http;

import dev.carryover.registry.internal.Settings;
import java.io.IOException;
import java.io.StreamTokenizer;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigException;

/** Reads who the client says it is: its credentials and its fixed headers. */
final class Identity {
  private static final String INHERIT_OAUTH = "SASL_OAUTHBEARER_INHERIT";

  private final Settings settings;
  private final Optional<String> basicSource;
  private final Optional<String> bearerSource;
  private final Map<String, String> jaas;

  Identity(Settings settings) {
    this.settings = settings;
    basicSource = settings.text(HttpKeys.BASIC_SOURCE).map(s -> s.toUpperCase(Locale.ROOT));
    bearerSource = settings.text(HttpKeys.BEARER_SOURCE).map(s -> s.toUpperCase(Locale.ROOT));
    if (basicSource.isPresent() && bearerSource.isPresent()) {
      throw new ConfigException(
          "Set %s or %s, not both".formatted(HttpKeys.BASIC_SOURCE, HttpKeys.BEARER_SOURCE));
    }
    boolean inherits = basicSource.or(() -> bearerSource).orElse("").endsWith("_INHERIT");
    jaas = inherits ? jaasOptions(settings.text(HttpKeys.JAAS).orElse("")) : Map.of();
  }

  Credentials credentials(Transport transport) {
    return bearerSource.isPresent() ? bearer(bearerSource.get(), transport) : basic();
  }

  private Credentials basic() {
    return switch (basicSource.orElse("URL")) {
      case "URL" -> registry -> registry.userInfo().map(Credentials::basic);
      case "USER_INFO" -> {
        String userInfo = required(HttpKeys.USER_INFO, Optional.empty());
        if (!userInfo.contains(":")) {
          throw new ConfigException(HttpKeys.USER_INFO + " must have the form user:password");
        }
        yield fixed(Credentials.basic(userInfo));
      }
      case "SASL_INHERIT" -> {
        if (!jaas.containsKey("username") || !jaas.containsKey("password")) {
          throw new ConfigException(
              "SASL_INHERIT needs a username and password in sasl.jaas.config");
        }
        yield fixed(Credentials.basic(jaas.get("username") + ":" + jaas.get("password")));
      }
      default ->
          throw new ConfigException(
              HttpKeys.BASIC_SOURCE + " must be URL, USER_INFO or SASL_INHERIT");
    };
  }

  private Credentials bearer(String source, Transport transport) {
    return switch (source) {
      case "STATIC_TOKEN" ->
          fixed(
              "Bearer " + headerValue(HttpKeys.TOKEN, required(HttpKeys.TOKEN, Optional.empty())));
      case "OAUTHBEARER", INHERIT_OAUTH ->
          new OAuthCredentials(
              transport,
              Endpoint.parse(
                  HttpKeys.ISSUER, required(HttpKeys.ISSUER, inherited(HttpKeys.SASL_ISSUER, ""))),
              required(HttpKeys.CLIENT_ID, inherited(HttpKeys.SASL_CLIENT_ID, "clientId")),
              required(
                  HttpKeys.CLIENT_SECRET, inherited(HttpKeys.SASL_CLIENT_SECRET, "clientSecret")),
              settings.text(HttpKeys.SCOPE).or(() -> inherited(HttpKeys.SASL_SCOPE, "scope")),
              settings.seconds(HttpKeys.EXPIRY_BUFFER));
      default ->
          throw new ConfigException(
              HttpKeys.BEARER_SOURCE + " must be STATIC_TOKEN, OAUTHBEARER or " + INHERIT_OAUTH);
    };
  }

  Map<String, String> headers(Map<String, ?> config) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (bearerSource.isPresent()) {
      // JAAS's extension_logicalCluster names the Kafka cluster, which is not the registry's.
      settings
          .text(HttpKeys.CLUSTER)
          .ifPresent(id -> headers.put("target-sr-cluster", headerValue(HttpKeys.CLUSTER, id)));
      settings
          .text(HttpKeys.POOL)
          .or(() -> Optional.ofNullable(jaas.get("extension_identityPoolId")))
          .ifPresent(
              id -> headers.put("Confluent-Identity-Pool-Id", headerValue(HttpKeys.POOL, id)));
    }
    config.forEach(
        (key, value) -> {
          if (key.startsWith(HttpKeys.HEADER_PREFIX) && value != null) {
            headers.put(headerName(key), headerValue(key, value.toString()));
          }
        });
    return headers;
  }

  private static String headerName(String key) {
    String name = key.substring(HttpKeys.HEADER_PREFIX.length());
    try {
      HttpRequest.newBuilder().header(name, "");
      return name;
    } catch (IllegalArgumentException e) {
      throw new ConfigException(key + " cannot be sent: " + e.getMessage());
    }
  }

  private static String headerValue(String key, String value) {
    if (!Credentials.fitsInHeader(value)) {
      throw new ConfigException(key + " goes in a header, so it must be printable ASCII");
    }
    return value;
  }

  private static Credentials fixed(String authorization) {
    return registry -> Optional.of(authorization);
  }

  private String required(String key, Optional<String> fallback) {
    return settings
        .text(key)
        .or(() -> fallback)
        .orElseThrow(() -> new ConfigException("The chosen credentials source needs " + key));
  }

  private Optional<String> inherited(String saslKey, String jaasOption) {
    return bearerSource
        .filter(INHERIT_OAUTH::equals)
        .flatMap(
            source -> settings.text(saslKey).or(() -> Optional.ofNullable(jaas.get(jaasOption))));
  }

  /** The {@code name=value} pairs of a JAAS entry. Kafka's own parser is not public API. */
  private static Map<String, String> jaasOptions(String entry) {
    var tokens = new StreamTokenizer(new StringReader(entry));
    tokens.slashSlashComments(true);
    tokens.slashStarComments(true);
    "-_$".chars().forEach(c -> tokens.wordChars(c, c));
    Map<String, String> options = new HashMap<>();
    try {
      for (String name = null; tokens.nextToken() != StreamTokenizer.TT_EOF; name = tokens.sval) {
        if (tokens.ttype == '=' && tokens.nextToken() != StreamTokenizer.TT_EOF) {
          if (name != null && tokens.sval != null) {
            options.put(name, tokens.sval);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return options;
  }
}
