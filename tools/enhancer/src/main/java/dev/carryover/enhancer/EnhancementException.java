package dev.carryover.enhancer;

import java.util.List;

/** Some classes or files cannot be enhanced. The message names each, with the reason, on a line. */
public final class EnhancementException extends Exception {
  private static final long serialVersionUID = 1;

  private final List<String> reasons;

  EnhancementException(String subject, String reason) {
    this(List.of("Cannot enhance " + subject + ": " + reason));
  }

  private EnhancementException(List<String> reasons) {
    super(String.join("\n", reasons));
    this.reasons = reasons;
  }

  static EnhancementException ofClass(String internalName, String reason) {
    return new EnhancementException(internalName.replace('/', '.'), reason);
  }

  static EnhancementException ofAll(List<EnhancementException> all) {
    return new EnhancementException(
        all.stream().flatMap(each -> each.reasons.stream()).distinct().toList());
  }

  /** One sentence for each class or file, and at least one. */
  public List<String> reasons() {
    return reasons;
  }
}
