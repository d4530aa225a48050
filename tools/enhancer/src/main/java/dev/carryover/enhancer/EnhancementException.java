package dev.carryover.enhancer;

import java.util.List;

/** Some classes or files cannot be enhanced. The message names each, with the reason, on a line. */
public final class EnhancementException extends Exception {
  private static final long serialVersionUID = 1;

  EnhancementException(String subject, String reason) {
    super("cannot enhance " + subject + ": " + reason);
  }

  EnhancementException(List<EnhancementException> all) {
    super(String.join("\n", all.stream().map(Throwable::getMessage).distinct().toList()));
  }

  static EnhancementException ofClass(String internalName, String reason) {
    return new EnhancementException(internalName.replace('/', '.'), reason);
  }
}
