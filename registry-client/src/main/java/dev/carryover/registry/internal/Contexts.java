package dev.carryover.registry.internal;

/**
 * Confluent's contexts. The subject {@code :.staging:orders-value} lies in the context {@code
 * :.staging:}, which counts its own ids. A subject without that prefix has the empty context, which
 * stands for the one that the registry's URL names.
 */
public final class Contexts {
  public static final String DEFAULT = ":.:";

  private Contexts() {}

  /** The prefix for a context's name, which may lack its dot and its colons. */
  public static String named(String name) {
    return ":." + name.replaceFirst("^:?\\.?", "").replaceFirst(":$", "") + ":";
  }

  /** The subject's prefix, or the empty string. */
  public static String of(String subject) {
    return subject.startsWith(":.") ? subject.substring(0, subject.indexOf(':', 2) + 1) : "";
  }

  /** The subject without its prefix. */
  public static String bare(String subject) {
    return subject.substring(of(subject).length());
  }

  /** The subject in this context, unless it names one of its own. */
  public static String within(String context, String subject) {
    return of(subject).isEmpty() ? context + subject : subject;
  }

  /**
   * Whether the registry answered from another context. Confluent's searches them all when it is
   * asked about a subject without a prefix.
   */
  public static boolean strayed(String asked, String answered) {
    return of(asked).isEmpty() && !of(answered).isEmpty();
  }
}
