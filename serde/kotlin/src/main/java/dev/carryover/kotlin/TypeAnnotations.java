package dev.carryover.kotlin;

import static java.util.Objects.requireNonNull;

import dev.carryover.Convert;
import dev.carryover.Converter;
import dev.carryover.Decimal;
import dev.carryover.Precision;
import java.lang.annotation.Annotation;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import kotlin.metadata.KmAnnotation;
import kotlin.metadata.KmAnnotationArgument;
import kotlin.metadata.KmType;
import kotlin.metadata.jvm.JvmExtensionsKt;

/**
 * Carryover's annotations on a type, as in {@code List<@Decimal(…) BigDecimal>}. Kotlin keeps those
 * in its metadata, where reflection does not see them.
 */
@SuppressWarnings("BadAnnotationImplementation") // They are compared only with their own kind.
final class TypeAnnotations {
  private record GivenDecimal(int precision, int scale) implements Decimal {
    @Override
    public Class<Decimal> annotationType() {
      return Decimal.class;
    }
  }

  private record GivenPrecision(ChronoUnit value) implements Precision {
    @Override
    public Class<Precision> annotationType() {
      return Precision.class;
    }
  }

  private record GivenConvert(Class<? extends Converter<?, ?>> value) implements Convert {
    @Override
    public Class<Convert> annotationType() {
      return Convert.class;
    }
  }

  private TypeAnnotations() {}

  @SuppressWarnings("unchecked") // Kotlin's compiler has checked the converter's class.
  static List<Annotation> of(KmType type, KotlinClass owner) {
    List<Annotation> found = new ArrayList<>();
    for (KmAnnotation annotation : JvmExtensionsKt.getAnnotations(type)) {
      String name = annotation.getClassName().replace('/', '.');
      KmAnnotationArgument value = annotation.getArguments().get("value");
      if (name.equals(Decimal.class.getName())) {
        found.add(new GivenDecimal(number(annotation, "precision"), number(annotation, "scale")));
      } else if (name.equals(Precision.class.getName())
          && value instanceof KmAnnotationArgument.EnumValue unit) {
        found.add(new GivenPrecision(ChronoUnit.valueOf(unit.getEnumEntryName())));
      } else if (name.equals(Convert.class.getName())
          && value instanceof KmAnnotationArgument.KClassValue converter) {
        try {
          found.add(
              new GivenConvert(
                  (Class<? extends Converter<?, ?>>) owner.load(converter.getClassName())));
        } catch (ClassNotFoundException e) {
          throw owner.refusal("its converter " + converter.getClassName() + " is missing");
        }
      }
    }
    return found;
  }

  private static int number(KmAnnotation annotation, String name) {
    return ((KmAnnotationArgument.IntValue) requireNonNull(annotation.getArguments().get(name)))
        .getValue();
  }
}
