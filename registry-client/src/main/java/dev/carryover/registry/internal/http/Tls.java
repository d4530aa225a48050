package dev.carryover.registry.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.carryover.registry.internal.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.KeyStoreException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** Turns {@code schema.registry.ssl.*} into a client's TLS set-up. */
record Tls(Settings settings) {
  /** Reads the stores now, so that a wrong path or password fails at start-up. */
  Consumer<HttpClient.Builder> load() {
    if (!isCustom()) {
      return client -> {}; // The JVM's default context, with its javax.net.ssl properties.
    }
    SSLContext context = context();
    var parameters = new SSLParameters(names(HttpKeys.CIPHERS), names(HttpKeys.PROTOCOLS));
    return client -> client.sslContext(context).sslParameters(parameters);
  }

  private boolean isCustom() {
    return !checksHostNames()
        || !settings.list(HttpKeys.CIPHERS).isEmpty()
        || !settings.list(HttpKeys.PROTOCOLS).isEmpty()
        || Stream.of(
                HttpKeys.TRUSTSTORE,
                HttpKeys.TRUSTED_PEM,
                HttpKeys.KEYSTORE,
                HttpKeys.KEY_PEM,
                HttpKeys.CHAIN_PEM,
                HttpKeys.PROTOCOL,
                HttpKeys.PROVIDER,
                HttpKeys.TRUST_ALGORITHM)
            .anyMatch(key -> settings.text(key).isPresent());
  }

  private boolean checksHostNames() {
    return switch (settings.text(HttpKeys.HOST_CHECK).orElse("none").toLowerCase(Locale.ROOT)) {
      case "https" -> true;
      case "none" -> false;
      default -> throw new ConfigException(HttpKeys.HOST_CHECK + " must be https, none or empty");
    };
  }

  private String @Nullable [] names(String key) {
    List<String> names = settings.list(key);
    return names.isEmpty() ? null : names.toArray(String[]::new);
  }

  private SSLContext context() {
    String step = "trust store";
    try {
      TrustManager[] trust = trustManagers();
      step = "key store";
      KeyManager[] keys = keyManagers();
      step = "protocol or provider";
      String protocol = settings.text(HttpKeys.PROTOCOL).orElse("TLS");
      Optional<String> provider = settings.text(HttpKeys.PROVIDER);
      SSLContext context =
          provider.isPresent()
              ? SSLContext.getInstance(protocol, provider.get())
              : SSLContext.getInstance(protocol);
      context.init(keys, trust, null);
      return context;
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new ConfigException(
          "Cannot use the %s in schema.registry.ssl.*: %s".formatted(step, e));
    }
  }

  private TrustManager[] trustManagers() throws IOException, GeneralSecurityException {
    var factory =
        TrustManagerFactory.getInstance(
            settings
                .text(HttpKeys.TRUST_ALGORITHM)
                .orElse(TrustManagerFactory.getDefaultAlgorithm()));
    factory.init(trustStore());
    TrustManager[] managers = factory.getTrustManagers();
    return checksHostNames()
        ? managers
        : new TrustManager[] {new AnyHostTrustManager((X509TrustManager) managers[0])};
  }

  /** Null stands for the JVM's. */
  private @Nullable KeyStore trustStore() throws IOException, GeneralSecurityException {
    Optional<String> pem = settings.text(HttpKeys.TRUSTED_PEM);
    Optional<String> file = settings.text(HttpKeys.TRUSTSTORE);
    if (pem.isPresent() && file.isPresent()) {
      throw new KeyStoreException("set truststore.location or truststore.certificates, not both");
    }
    if (file.isEmpty()) {
      return pem.isEmpty() ? null : Pem.trustStore(pem.get());
    }
    return isPem(HttpKeys.TRUSTSTORE_TYPE)
        ? Pem.trustStore(Files.readString(Path.of(file.get()), ISO_8859_1))
        : read(file.get(), HttpKeys.TRUSTSTORE_TYPE, HttpKeys.TRUSTSTORE_PASSWORD);
  }

  private KeyManager @Nullable [] keyManagers() throws IOException, GeneralSecurityException {
    Optional<String> key = settings.text(HttpKeys.KEY_PEM);
    Optional<String> chain = settings.text(HttpKeys.CHAIN_PEM);
    Optional<String> file = settings.text(HttpKeys.KEYSTORE);
    if (key.isPresent() != chain.isPresent() || (key.isPresent() && file.isPresent())) {
      throw new KeyStoreException(
          "set either keystore.location, or keystore.key and keystore.certificate.chain");
    }
    char[] password =
        settings
            .text(HttpKeys.KEY_PASSWORD)
            .or(() -> settings.text(HttpKeys.KEYSTORE_PASSWORD))
            .orElse("")
            .toCharArray();
    KeyStore store;
    if (key.isPresent()) {
      store = Pem.keyStore(key.get() + "\n" + chain.orElseThrow(), password);
    } else if (file.isEmpty()) {
      return null;
    } else if (isPem(HttpKeys.KEYSTORE_TYPE)) {
      store = Pem.keyStore(Files.readString(Path.of(file.get()), ISO_8859_1), password);
    } else {
      store = read(file.get(), HttpKeys.KEYSTORE_TYPE, HttpKeys.KEYSTORE_PASSWORD);
    }
    var factory =
        KeyManagerFactory.getInstance(
            settings.text(HttpKeys.KEY_ALGORITHM).orElse(KeyManagerFactory.getDefaultAlgorithm()));
    factory.init(store, password);
    return factory.getKeyManagers();
  }

  private boolean isPem(String typeKey) {
    return settings.text(typeKey).filter("PEM"::equalsIgnoreCase).isPresent();
  }

  private KeyStore read(String file, String typeKey, String passwordKey)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance(settings.text(typeKey).orElse("JKS"));
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      store.load(in, settings.text(passwordKey).map(String::toCharArray).orElse(null));
    }
    return store;
  }
}
