package dev.carryover.registry.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Base64;
import java.util.Optional;

/** Where the {@code Authorization} header comes from. */
interface Credentials {
  Optional<String> authorization(Endpoint registry) throws IOException, InterruptedException;

  /** Hears that the registry rejected this header, and says whether another try could differ. */
  default boolean discard(String authorization) {
    return false;
  }

  static String basic(String userInfo) {
    return "Basic " + Base64.getEncoder().encodeToString(userInfo.getBytes(UTF_8));
  }

  /** Checked by us because the JDK's error for a bad header repeats its value. */
  static boolean fitsInHeader(String value) {
    return value.chars().allMatch(c -> c >= ' ' && c <= '~');
  }
}
