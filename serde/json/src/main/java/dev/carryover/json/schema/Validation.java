package dev.carryover.json.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.annotation.Annotation;
import com.networknt.schema.annotation.Annotations;
import dev.carryover.support.Fault;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One run of the validator, with limits on its steps and on the errors that it keeps. Alternatives
 * that each descend into the value take exponential time; short of that, no keyword meets a part of
 * the value more than a few times.
 */
@SuppressWarnings("JavaLangClash") // The library's name for a finding is Error.
final class Validation extends ExecutionContext {
  /** Stands for all the errors that were excused, so that their alternatives still fail. */
  static final Error EXCUSED = Error.builder().message("excused").build();

  private static final long BASE_STEPS = 1_000_000;

  private final JsonNode value;
  private final int schemaSize;
  private final long maxErrors;
  private final @Nullable Predicate<Error> isExcused;
  private @Nullable Annotations annotations;
  private long steps = BASE_STEPS;
  private boolean extended;
  private int nextCheck = 64;

  Validation(
      ExecutionConfig config,
      JsonNode value,
      int schemaSize,
      long maxErrors,
      @Nullable Predicate<Error> isExcused) {
    super(config);
    this.value = value;
    this.schemaSize = schemaSize;
    this.maxErrors = maxErrors;
    this.isExcused = isExcused;
  }

  @Override
  public void evaluationPathAddLast(String keyword) {
    spend(1);
    if (getEvaluationSchema().size() >= nextCheck) {
      nextCheck *= 2;
      refuseLoop();
    }
    super.evaluationPathAddLast(keyword);
  }

  private void spend(long count) {
    steps -= count;
    if (steps < 0) {
      if (extended) {
        throw new Fault(
            "validating the value takes too many steps. Simplify the schema's recursive alternatives, or set json.fail.invalid.schema=false");
      }
      extended = true;
      steps = sizeOf(value) * schemaSize;
    }
  }

  @Override
  public void addError(Error error) {
    keep(error, getErrors());
  }

  /** A union adds its alternatives' errors to the list directly, and then puts the list back. */
  @Override
  public void setErrors(List<Error> errors) {
    if (errors.size() > maxErrors || (isExcused != null && !errors.isEmpty())) {
      List<Error> all = List.copyOf(errors);
      errors.clear();
      all.forEach(error -> keep(error, errors));
    }
    super.setErrors(errors);
  }

  @SuppressWarnings("ReferenceEquality") // There is only one.
  private void keep(Error error, List<Error> errors) {
    if (error == EXCUSED || (isExcused != null && isExcused.test(error))) {
      if (errors.isEmpty()) {
        errors.add(EXCUSED);
      }
    } else if (errors.size() < maxErrors) {
      errors.add(error);
    }
  }

  /**
   * For the unevaluated keywords, each failure walks the path of all that was noted of its value.
   */
  @Override
  public Annotations getAnnotations() {
    if (annotations == null) {
      annotations =
          new Annotations() {
            @Override
            public void put(Annotation annotation) {
              super.put(annotation);
              int noted = asMap().getOrDefault(annotation.getInstanceLocation(), List.of()).size();
              spend(Math.max(0L, noted - schemaSize) * (1 + getEvaluationSchema().size() / 8));
            }
          };
    }
    return annotations;
  }

  /** A schema can be entered once for each level of the value. More often, it will never end. */
  private void refuseLoop() {
    int levels = depthOf(value) + 1; // propertyNames descends into a name.
    IdentityHashMap<JsonNode, Integer> entered = new IdentityHashMap<>();
    for (Schema open : getEvaluationSchema()) {
      if (entered.merge(open.getSchemaNode(), 1, Integer::sum) > levels) {
        throw new Fault("the schema applies itself to the same value without end");
      }
    }
  }

  private static int depthOf(JsonNode value) {
    int below = 0;
    for (JsonNode part : value) {
      below = Math.max(below, depthOf(part));
    }
    return below + 1;
  }

  static long sizeOf(JsonNode value) {
    long size = 1;
    for (JsonNode part : value) {
      size += sizeOf(part);
    }
    return size;
  }
}
