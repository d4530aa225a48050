package dev.carryover.registry.internal.http;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import org.apache.kafka.common.config.ConfigException;

/** A configured URL, split from the credentials in it so that it can be printed. */
record Endpoint(String url, Optional<String> userInfo) {
  static Endpoint parse(String key, String text) {
    URI uri;
    try {
      uri = new URI(text);
    } catch (URISyntaxException e) { // Its message would repeat the password.
      throw new ConfigException("%s is not a valid URL: %s".formatted(key, e.getReason()));
    }
    if (!text.matches("(?i)https?://.*")
        || uri.getHost() == null
        || uri.getPort() > 0xFFFF
        || uri.getRawFragment() != null
        || uri.getRawPath().contains("@")) {
      throw new ConfigException(
          key
              + " must look like http(s)://[user:password@]host[:port][/path], with no underscore"
              + " in the host and with any / @ # ? in the password percent-encoded");
    }
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    String query = uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery();
    return new Endpoint(
        uri.getScheme() + "://" + uri.getHost() + port + uri.getRawPath() + query,
        Optional.ofNullable(uri.getUserInfo()));
  }

  /** A URL that paths are appended to. */
  static Endpoint parseBase(String key, String text) {
    if (text.contains("?")) {
      throw new ConfigException(key + " cannot have a query");
    }
    return parse(key, text.replaceFirst("/+$", ""));
  }

  @Override
  public String toString() {
    return url.replaceFirst("\\?.*", "");
  }
}
