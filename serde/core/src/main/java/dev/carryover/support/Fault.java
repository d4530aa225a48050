package dev.carryover.support;

import dev.carryover.BadRecordException;
import dev.carryover.registry.limits.SchemaLimits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is wrong with a body or a value. The field path is added while unwinding, so success pays
 * nothing, and core adds the topic and schema. The problem never quotes payload.
 */
public class Fault extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_AT_EACH_END = 10;

  private final transient Deque<String> path = new ArrayDeque<>();
  private int position = -1;
  private @Nullable String convertedMember;

  public Fault(String problem) {
    this(problem, null);
  }

  public Fault(String problem, @Nullable Throwable cause) {
    super(problem, cause, false, false);
  }

  /** The failure as a fault. Another's message may quote payload, so it stays in the cause. */
  public static Fault of(RuntimeException failure) {
    if (failure instanceof Fault fault) {
      return fault;
    }
    return new Fault(
        failure instanceof ClassCastException
            ? "the value's Java type does not match the schema"
            : "the value's own code threw " + failure.getClass().getName(),
        failure);
  }

  /** Why a parser refused a schema, or that its types took the parser too deep. */
  public static Fault ofSchema(String language, Throwable failure) {
    if (failure instanceof SchemaLimits.Exceeded exceeded) {
      return new Fault(String.valueOf(exceeded.getMessage()), exceeded);
    }
    return failure instanceof StackOverflowError
        ? schemaTooDeep()
        : new Fault("the schema is not valid " + language + ": " + failure.getMessage(), failure);
  }

  /** A long chain of types overflows the stack even if the text that declares them is flat. */
  public static Fault schemaTooDeep() {
    return new Fault("the schema's types are nested too deeply for this thread's stack");
  }

  /** For a {@code @Fallback} that has no type to stand for, as it never has under dropping. */
  public static Fault emptyFallback(String typeName) {
    return new Fault(
        typeName
            + " stands for an unknown type, and carries none or is written by a serde that drops"
            + " unknown fields. Filter it out");
  }

  /** For a record that is only a choice of events, read into the sealed type of those events. */
  public static Fault envelope(String name, String event, Class<?> type) {
    return new Fault(
        "the record is a %s, which wraps events such as %s. Read it into a record named %1$s that holds them, and not into %s"
            .formatted(name, event, type.getSimpleName()));
  }

  /** Notes the field, or at the top the type, that holds the faulty part. */
  public Fault in(String name) {
    if (!name.equals(convertedMember)) {
      path.addFirst("." + name);
    }
    convertedMember = null;
    return this;
  }

  /** Notes a member whose conversion failed. A format that notes it next does not repeat it. */
  public Fault inConverted(String member) {
    in(member);
    convertedMember = member;
    return this;
  }

  /** Notes the position in a list or map. */
  public Fault inElement(int index) {
    path.addFirst("[" + index + "]");
    return this;
  }

  /** Notes the offset in the payload at which reading stopped. */
  public Fault atByte(int offset) {
    position = offset;
    return this;
  }

  /** The offset at which reading stopped, or -1 if it is not known. */
  public int position() {
    return position;
  }

  /** Such as {@code Order.lines[3].quantity}, without the middle of a very long one. */
  public String path() {
    List<String> steps = List.copyOf(path);
    int size = steps.size();
    String where =
        size <= 2 * SHOWN_AT_EACH_END
            ? String.join("", steps)
            : String.join("", steps.subList(0, SHOWN_AT_EACH_END))
                + " ... "
                + String.join("", steps.subList(size - SHOWN_AT_EACH_END, size));
    return where.replaceFirst("^\\.", "");
  }

  /** Such as {@code " at Order.lines[3].quantity (byte 57): the problem"}. */
  public String describe() {
    return (path.isEmpty() ? "" : " at " + path())
        + (position < 0 ? "" : " (byte " + position + ")")
        + ": "
        + getMessage();
  }

  /** What the application sees. The context is such as {@code Cannot read the value from …}. */
  public BadRecordException toBadRecord(
      String context, @Nullable String topic, @Nullable Integer schemaId) {
    return new BadRecordException(context + describe(), topic, schemaId, path(), getCause());
  }
}
