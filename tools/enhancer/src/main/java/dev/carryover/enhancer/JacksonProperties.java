package dev.carryover.enhancer;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACONST_NULL;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.ARETURN;
import static org.objectweb.asm.Opcodes.F_SAME;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.IFEQ;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lets a plain {@code ObjectMapper} write a class and read it back, with its place as one more
 * property. It adds only annotations and private methods, which leave the serialVersionUID alone
 * and need no Jackson to load. The methods are not synthetic, since Jackson would pass over those.
 */
final class JacksonProperties {
  private static final String ANNOTATION = "Lcom/fasterxml/jackson/annotation/";
  private static final String DATABIND = "Lcom/fasterxml/jackson/databind/";
  private static final String RESTORE = "carryover$restore";
  private static final String FROM_TEXT = "(Ljava/lang/String;)";
  private static final String TEXT = "Ljava/lang/CharSequence;";

  private JacksonProperties() {}

  static boolean areIn(ClassNode type) {
    return Bytecode.method(type, RESTORE, FROM_TEXT + Place.TYPE).isPresent();
  }

  static void addTo(ClassNode type) {
    // Whoever annotated a class has already told Jackson about its other properties.
    boolean isAnnotated =
        Stream.concat(
                Stream.ofNullable(type.visibleAnnotations),
                type.methods.stream()
                    .flatMap(method -> Stream.ofNullable(method.visibleAnnotations)))
            .flatMap(List::stream)
            .anyMatch(annotation -> annotation.desc.startsWith("Lcom/fasterxml/jackson/"));
    if (!isAnnotated && ThriftClasses.isStruct(type)) {
      describeThrift(type);
    } else if (!isAnnotated) {
      describeAvro(type);
    }
    addPlace(type);
  }

  private static void addPlace(ClassNode type) {
    MethodVisitor getter = addGetter(type, Place.NAME, Place.NAME);
    getter
        .visitAnnotation(ANNOTATION + "JsonTypeInfo;", true)
        .visitEnum("use", ANNOTATION + "JsonTypeInfo$Id;", "NONE");
    getter.visitVarInsn(ALOAD, 0);
    getter.visitFieldInsn(GETFIELD, type.name, Place.NAME, Place.TYPE);
    getter.visitInsn(ARETURN);

    MethodVisitor setter = type.visitMethod(ACC_PRIVATE, Place.NAME, FROM_TEXT + "V", null, null);
    AnnotationVisitor property = setter.visitAnnotation(ANNOTATION + "JsonSetter;", true);
    property.visit("value", Place.NAME);
    property.visitEnum("nulls", ANNOTATION + "Nulls;", "SKIP");
    setter.visitVarInsn(ALOAD, 0);
    setter.visitVarInsn(ALOAD, 1);
    setter.visitMethodInsn(INVOKESTATIC, type.name, RESTORE, FROM_TEXT + Place.TYPE, false);
    setter.visitFieldInsn(PUTFIELD, type.name, Place.NAME, Place.TYPE);
    setter.visitInsn(RETURN);

    // Where there is no Carryover, the place keeps the text and gives it back.
    Bytecode.returnWithFallback(
        Bytecode.addHelper(type, RESTORE, FROM_TEXT + Place.TYPE),
        usual -> {
          String owner = "dev/carryover/UnknownFields";
          usual.visitVarInsn(ALOAD, 0);
          usual.visitMethodInsn(
              INVOKESTATIC, owner, "restore", FROM_TEXT + "L" + owner + ";", false);
        },
        fallback -> fallback.visitVarInsn(ALOAD, 0));
  }

  /** Jackson fails on a schema, and takes a {@code Utf8} for a bean. */
  private static void describeAvro(ClassNode type) {
    for (MethodNode method : type.methods) {
      if (!method.name.startsWith("get") || !method.desc.startsWith("()")) {
        continue;
      }
      String returned = Objects.requireNonNullElse(method.signature, method.desc).substring(2);
      if (Set.of("getSchema", "getSpecificData").contains(method.name)) {
        // Ignoring a property would take a field of that name along.
        if (Bytecode.field(type, propertyOf(method, "get")).isEmpty()) {
          method.visitAnnotation(ANNOTATION + "JsonIgnore;", true);
        }
      } else if (returned.equals(TEXT) || returned.endsWith(TEXT + ">;")) {
        method
            .visitAnnotation(DATABIND + "annotation/JsonSerialize;", true)
            .visit(
                returned.equals(TEXT) ? "using" : "contentUsing",
                Type.getType(DATABIND + "ser/std/ToStringSerializer;"));
      }
    }
  }

  /**
   * Jackson writes each {@code isSetX}, size and iterator as a property, which it then cannot read.
   */
  private static void describeThrift(ClassNode type) {
    boolean isUnion = ThriftClasses.UNION.equals(type.superName);
    AnnotationVisitor ignored = type.visitAnnotation(ANNOTATION + "JsonIgnoreProperties;", true);
    ignored.visit("allowGetters", true);
    AnnotationVisitor names = ignored.visitArray("value");
    for (MethodNode method : List.copyOf(type.methods)) {
      String name = method.name;
      if (name.matches("set.+IsSet") && method.desc.equals("(Z)V")) {
        method
            .visitAnnotation(ANNOTATION + "JsonSetter;", true)
            .visit("value", name.replaceFirst("IsSet$", ""));
      } else if (name.startsWith("set") && method.desc.startsWith("([B)")) {
        // There is a second setter, for a ByteBuffer.
        method.visitAnnotation(ANNOTATION + "JsonSetter;", true);
      } else if (name.matches("get.+(Size|Iterator)")
          && type.methods.stream().noneMatch(other -> other.name.equals("s" + name.substring(1)))) {
        names.visit(null, propertyOf(method, "get"));
      } else if (isUnion && name.matches("isSet.+") && method.desc.equals("()Z")) {
        addUnionMember(type, method);
      }
    }
    if (isUnion) {
      AnnotationVisitor detected = type.visitAnnotation(ANNOTATION + "JsonAutoDetect;", true);
      detected.visitEnum("getterVisibility", ANNOTATION + "JsonAutoDetect$Visibility;", "NONE");
      detected.visitEnum("isGetterVisibility", ANNOTATION + "JsonAutoDetect$Visibility;", "NONE");
    }
  }

  /** A union's own getter throws unless its member is the one that is set. */
  private static void addUnionMember(ClassNode union, MethodNode isSet) {
    MethodVisitor code =
        addGetter(
            union,
            "carryover$" + isSet.name.replaceFirst("isSet", "get"),
            propertyOf(isSet, "isSet"));
    Label unset = new Label();
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKEVIRTUAL, union.name, isSet.name, isSet.desc, false);
    code.visitJumpInsn(IFEQ, unset);
    code.visitVarInsn(ALOAD, 0);
    code.visitMethodInsn(INVOKEVIRTUAL, union.name, "getFieldValue", "()" + Place.TYPE, false);
    code.visitInsn(ARETURN);
    code.visitLabel(unset);
    code.visitFrame(F_SAME, 0, null, 0, null);
    code.visitInsn(ACONST_NULL);
    code.visitInsn(ARETURN);
  }

  /** A getter of an {@code Object}, which is left out when it is null. */
  private static MethodVisitor addGetter(ClassNode type, String name, String property) {
    MethodVisitor getter = type.visitMethod(ACC_PRIVATE, name, "()" + Place.TYPE, null, null);
    getter.visitAnnotation(ANNOTATION + "JsonGetter;", true).visit("value", property);
    getter
        .visitAnnotation(ANNOTATION + "JsonInclude;", true)
        .visitEnum("value", ANNOTATION + "JsonInclude$Include;", "NON_NULL");
    return getter;
  }

  /** As Jackson names it: with all its leading capitals in lower case. */
  private static String propertyOf(MethodNode accessor, String prefix) {
    String name = accessor.name.substring(prefix.length());
    int capitals = (int) name.chars().takeWhile(Character::isUpperCase).count();
    return name.substring(0, capitals).toLowerCase(Locale.ROOT) + name.substring(capitals);
  }
}
