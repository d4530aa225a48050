package dev.carryover.support;

/**
 * A value has overflowed the thread's stack. One within the nesting limit may do that, depending on
 * what the JIT has compiled, so the reader or writer tries again on a larger stack.
 */
public final class OutOfStack extends Fault {
  private static final long serialVersionUID = 1;

  public OutOfStack() {
    super("the value is nested too deeply for this thread's stack");
  }
}
