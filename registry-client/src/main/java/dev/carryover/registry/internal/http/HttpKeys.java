package dev.carryover.registry.internal.http;

import dev.carryover.registry.internal.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Confluent's connection keys. Each may also be given with the prefix {@code schema.registry.}. */
final class HttpKeys {
  static final String PREFIX = "schema.registry.";
  static final String HEADER_PREFIX = "request.header.";

  private static final ConfigDef DEFINITION = new ConfigDef();

  static final String RANDOMIZE =
      define("url.randomize", ConfigDef.Type.BOOLEAN, false, "Start at a random URL");
  static final String PROXY_HOST = text("proxy.host", "HTTP proxy");
  static final String PROXY_PORT = number("proxy.port", -1, -1, "The proxy's port");
  static final String CONNECT_TIMEOUT = number("http.connect.timeout.ms", 60_000, 1, "Per attempt");
  static final String READ_TIMEOUT = number("http.read.timeout.ms", 60_000, 1, "Per attempt");
  static final String RETRIES = number("max.retries", 3, 0, "Retries on each URL");
  static final String WAIT = number("retries.wait.ms", 1000, 0, "Limit of the first wait");
  static final String MAX_WAIT = number("retries.max.wait.ms", 20_000, 0, "Limit of any wait");
  static final String CACHE_SIZE = number("max.schemas.per.subject", 1000, 0, "Schemas cached");
  static final String MISSING_TTL =
      number("missing.id.cache.ttl.sec", 5, 0, "How long a missing id is remembered");

  static final String BASIC_SOURCE =
      text("basic.auth.credentials.source", "URL, USER_INFO or SASL_INHERIT");
  static final String USER_INFO = secret("basic.auth.user.info", "user:password");
  static final String BEARER_SOURCE =
      text(
          "bearer.auth.credentials.source",
          "STATIC_TOKEN, OAUTHBEARER or SASL_OAUTHBEARER_INHERIT");
  static final String TOKEN = secret("bearer.auth.token", "The static token");
  static final String ISSUER = text("bearer.auth.issuer.endpoint.url", "OAuth token endpoint");
  static final String CLIENT_ID = text("bearer.auth.client.id", "OAuth client");
  static final String CLIENT_SECRET = secret("bearer.auth.client.secret", "Its secret");
  static final String SCOPE = text("bearer.auth.scope", "OAuth scope");
  static final String EXPIRY_BUFFER =
      number("bearer.auth.cache.expiry.buffer.seconds", 300, 0, "How early a token is renewed");
  static final String CLUSTER = text("bearer.auth.logical.cluster", "Sent as target-sr-cluster");
  static final String POOL =
      text("bearer.auth.identity.pool.id", "Sent as Confluent-Identity-Pool-Id");

  static final String JAAS = secret("sasl.jaas.config", "For the INHERIT sources");
  static final String SASL_ISSUER = text("sasl.oauthbearer.token.endpoint.url", "Inherited");
  static final String SASL_CLIENT_ID =
      text("sasl.oauthbearer.client.credentials.client.id", "Inherited");
  static final String SASL_CLIENT_SECRET =
      secret("sasl.oauthbearer.client.credentials.client.secret", "Inherited");
  static final String SASL_SCOPE = text("sasl.oauthbearer.scope", "Inherited");

  static final String TRUSTSTORE = text(ssl("truststore.location"), "Trusted certificates' file");
  static final String TRUSTSTORE_PASSWORD = secret(ssl("truststore.password"), "Its password");
  static final String TRUSTSTORE_TYPE = text(ssl("truststore.type"), "JKS, PKCS12 or PEM");
  static final String TRUSTED_PEM = secret(ssl("truststore.certificates"), "The same, as PEM text");
  static final String KEYSTORE = text(ssl("keystore.location"), "The client key's file");
  static final String KEYSTORE_PASSWORD = secret(ssl("keystore.password"), "Its password");
  static final String KEYSTORE_TYPE = text(ssl("keystore.type"), "JKS, PKCS12 or PEM");
  static final String KEY_PEM = secret(ssl("keystore.key"), "The client key, as PKCS #8 PEM text");
  static final String CHAIN_PEM = secret(ssl("keystore.certificate.chain"), "Its certificates");
  static final String KEY_PASSWORD = secret(ssl("key.password"), "The client key's password");
  static final String PROTOCOL = text(ssl("protocol"), "Name of the SSLContext");
  static final String PROVIDER = text(ssl("provider"), "Security provider");
  static final String KEY_ALGORITHM = text(ssl("keymanager.algorithm"), "Key manager");
  static final String TRUST_ALGORITHM = text(ssl("trustmanager.algorithm"), "Trust manager");
  static final String PROTOCOLS =
      define(ssl("enabled.protocols"), ConfigDef.Type.LIST, List.of(), "TLS versions offered");
  static final String CIPHERS =
      define(ssl("cipher.suites"), ConfigDef.Type.LIST, List.of(), "Cipher suites offered");
  static final String HOST_CHECK =
      define(
          ssl("endpoint.identification.algorithm"),
          ConfigDef.Type.STRING,
          "https",
          "Empty or none accepts any host name");

  /** These only say how to read a token, which we pass on unread. */
  private static final Set<String> HARMLESS =
      Set.of("bearer.auth.scope.claim.name", "bearer.auth.sub.claim.name");

  private HttpKeys() {}

  static Settings parse(Map<String, ?> config) {
    config.keySet().forEach(HttpKeys::refuseIfIgnoringItIsUnsafe);
    Map<String, Object> given = new HashMap<>();
    for (String key : DEFINITION.names()) {
      Object value = config.get(PREFIX + key) != null ? config.get(PREFIX + key) : config.get(key);
      if (value != null) {
        // Some of these are longs to Confluent, and ConfigDef takes no Long for an int.
        given.put(key, value instanceof Number ? value.toString() : value);
      }
    }
    return Settings.parse(DEFINITION, given);
  }

  private static void refuseIfIgnoringItIsUnsafe(String key) {
    boolean prefixed = key.startsWith(PREFIX) && !key.startsWith(ssl(""));
    String name = prefixed ? key.substring(PREFIX.length()) : key;
    if (Stream.of("basic.auth.", "bearer.auth.", "proxy.", ssl("")).anyMatch(name::startsWith)
        && (prefixed || !name.startsWith("proxy.")) // A bare proxy.* may be the application's own.
        && !DEFINITION.names().contains(name)
        && !HARMLESS.contains(name)) {
      throw new ConfigException(key + " is not supported, and ignoring it could weaken security");
    }
  }

  private static String ssl(String name) {
    return PREFIX + "ssl." + name;
  }

  private static String text(String key, String doc) {
    return define(key, ConfigDef.Type.STRING, null, doc);
  }

  private static String secret(String key, String doc) {
    return define(key, ConfigDef.Type.PASSWORD, null, doc);
  }

  private static String number(String key, int fallback, int least, String doc) {
    ConfigDef.Range range = ConfigDef.Range.atLeast(least);
    DEFINITION.define(key, ConfigDef.Type.INT, fallback, range, ConfigDef.Importance.LOW, doc);
    return key;
  }

  private static String define(
      String key, ConfigDef.Type type, @Nullable Object fallback, String doc) {
    DEFINITION.define(key, type, fallback, ConfigDef.Importance.MEDIUM, doc);
    return key;
  }
}
