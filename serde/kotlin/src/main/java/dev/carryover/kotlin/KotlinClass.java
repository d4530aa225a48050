package dev.carryover.kotlin;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.support.PerClass;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import kotlin.Metadata;
import kotlin.metadata.KmClass;
import kotlin.metadata.KmProperty;
import kotlin.metadata.jvm.JvmExtensionsKt;
import kotlin.metadata.jvm.JvmFieldSignature;
import kotlin.metadata.jvm.JvmMetadataUtil;
import kotlin.metadata.jvm.JvmMethodSignature;
import kotlin.metadata.jvm.KotlinClassMetadata;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/** A class with what its source said, which Kotlin's compiler records in an annotation. */
record KotlinClass(Class<?> type, KmClass metadata) {
  // Lenient, so that it also reads what a newer compiler wrote.
  private static final PerClass<KotlinClass> ALL =
      new PerClass<>(
          type ->
              new KotlinClass(
                  type,
                  ((KotlinClassMetadata.Class)
                          KotlinClassMetadata.readLenient(type.getAnnotation(Metadata.class)))
                      .getKmClass()));

  static boolean isOne(Class<?> type) {
    Metadata metadata = type.getAnnotation(Metadata.class);
    return metadata != null && metadata.k() == KotlinClassMetadata.CLASS_KIND;
  }

  static KotlinClass of(Class<?> type) {
    return ALL.get(type);
  }

  /**
   * Their fields are no format to rely on: a {@code Duration} is a number with its unit in one bit.
   */
  boolean isOfStandardLibrary() {
    return type.getName().matches("kotlinx?\\..*");
  }

  /** By its name in the metadata, such as {@code shop/Order.Item}. */
  Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(
        JvmMetadataUtil.toJvmInternalName(name).replace('/', '.'), false, type.getClassLoader());
  }

  @Nullable KmProperty propertyIn(Field field) {
    for (KmProperty property : metadata.getProperties()) {
      JvmFieldSignature signature = JvmExtensionsKt.getFieldSignature(property);
      if (signature != null && signature.getName().equals(field.getName())) {
        return property;
      }
    }
    return null;
  }

  /** The method or constructor. */
  Executable find(JvmMethodSignature signature) throws NoSuchMethodException {
    return Stream.<Executable>concat(
            Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
        .filter(each -> signatureOf(each).equals(signature))
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodException("it lacks " + signature));
  }

  private static JvmMethodSignature signatureOf(Executable code) {
    Class<?> result = code instanceof Method method ? method.getReturnType() : void.class;
    return new JvmMethodSignature(
        code instanceof Method ? code.getName() : "<init>",
        methodType(result, code.getParameterTypes()).toMethodDescriptorString());
  }

  ConfigException refusal(String reason) {
    return new ConfigException("Cannot use " + type.getName() + ": " + reason);
  }
}
