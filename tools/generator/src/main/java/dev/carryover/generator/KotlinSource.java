package dev.carryover.generator;

import com.fasterxml.jackson.databind.JsonNode;
import com.squareup.kotlinpoet.AnnotationSpec;
import com.squareup.kotlinpoet.ClassName;
import com.squareup.kotlinpoet.CodeBlock;
import com.squareup.kotlinpoet.FileSpec;
import com.squareup.kotlinpoet.FunSpec;
import com.squareup.kotlinpoet.KModifier;
import com.squareup.kotlinpoet.ParameterSpec;
import com.squareup.kotlinpoet.ParameterizedTypeName;
import com.squareup.kotlinpoet.PropertySpec;
import com.squareup.kotlinpoet.TypeName;
import com.squareup.kotlinpoet.TypeNames;
import com.squareup.kotlinpoet.TypeSpec;
import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a type in Kotlin. */
final class KotlinSource {
  /** Kotlin's names for the classes that it has its own for. */
  private static final Map<Class<?>, ClassName> OWN_NAMES =
      Map.ofEntries(
          Map.entry(Boolean.class, TypeNames.BOOLEAN),
          Map.entry(Byte.class, TypeNames.BYTE),
          Map.entry(Short.class, TypeNames.SHORT),
          Map.entry(Integer.class, TypeNames.INT),
          Map.entry(Long.class, TypeNames.LONG),
          Map.entry(Float.class, TypeNames.FLOAT),
          Map.entry(Double.class, TypeNames.DOUBLE),
          Map.entry(String.class, TypeNames.STRING),
          Map.entry(List.class, TypeNames.LIST),
          Map.entry(Set.class, TypeNames.SET),
          Map.entry(Map.class, TypeNames.MAP));

  private static final ClassName PLACE = nameOf(UnknownFields.class);

  private KotlinSource() {}

  static String of(SourceType type) {
    TypeSpec.Builder out =
        switch (type.kind) {
          case RECORD -> type.isWide() ? plainClass(type) : dataClass(type);
          case ENUM -> symbols(type);
          case SEALED -> TypeSpec.interfaceBuilder(type.name).addModifiers(KModifier.SEALED);
        };
    out.addKdoc(kdoc(type.doc)).addAnnotations(annotations(type.markers));
    out.addSuperinterfaces(type.interfaces.stream().map(KotlinSource::nameOf).toList());
    return FileSpec.builder(type.packageName, type.name)
        .addFileComment("%L", Sources.HEADER)
        .indent("    ")
        .addType(out.build())
        .build()
        .toString();
  }

  private static TypeSpec.Builder dataClass(SourceType type) {
    TypeSpec.Builder out = TypeSpec.classBuilder(type.name).addModifiers(KModifier.DATA);
    FunSpec.Builder constructor = FunSpec.constructorBuilder();
    for (SourceType.Member member : type.members) {
      CodeBlock initial = initial(member);
      constructor.addParameter(
          ParameterSpec.builder(member.name, typeOf(member.type)).defaultValue(initial).build());
      out.addProperty(
          property(member, initial == null ? member.allMarkers() : member.markers)
              .initializer("%N", member.name)
              .build());
    }
    constructor.addParameter(
        ParameterSpec.builder(type.place, PLACE).defaultValue("%T.none()", PLACE).build());
    return out.primaryConstructor(constructor.build())
        .addProperty(PropertySpec.builder(type.place, PLACE).initializer("%N", type.place).build());
  }

  private static TypeSpec.Builder plainClass(SourceType type) {
    TypeSpec.Builder out = TypeSpec.classBuilder(type.name);
    for (SourceType.Member member : type.members) {
      PropertySpec.Builder property = property(member, member.allMarkers()).mutable(true);
      String zero = zeroOf(member.type);
      out.addProperty(
          (zero == null
                  ? property.addModifiers(KModifier.LATEINIT)
                  : property.initializer("%L", zero))
              .build());
    }
    return out.addProperty(
        PropertySpec.builder(type.place, PLACE)
            .mutable(true)
            .initializer("%T.none()", PLACE)
            .build());
  }

  private static PropertySpec.Builder property(SourceType.Member member, List<Marker> markers) {
    return PropertySpec.builder(member.name, typeOf(member.type))
        .addKdoc(kdoc(member.field.doc()))
        .addAnnotations(annotations(markers));
  }

  /** For the types that cannot be {@code lateinit}. */
  private static @Nullable String zeroOf(TypeRef type) {
    if (!(type instanceof TypeRef.Value value)) {
      return type instanceof TypeRef.OrNull ? "null" : null;
    }
    return switch (value.kind()) {
      case BOOLEAN -> "false";
      case BYTE, SHORT, INT, LONG -> "0";
      case FLOAT -> "0f";
      case DOUBLE -> "0.0";
      default -> null;
    };
  }

  /** The default as Kotlin spells it, if the serdes take that for the schema's; else null. */
  private static @Nullable CodeBlock initial(SourceType.Member member) {
    JsonNode json = member.byDefault;
    TypeRef type = member.type instanceof TypeRef.OrNull orNull ? orNull.type() : member.type;
    if (json == null) {
      return member.type instanceof TypeRef.OrNull ? CodeBlock.of("null") : null;
    } else if (type instanceof TypeRef.Container container && json.isEmpty()) {
      return CodeBlock.of("empty%L()", container.raw().getSimpleName());
    } else if (type instanceof TypeRef.Generated generated && json.isTextual()) {
      return generated.type().constants.stream()
          .filter(each -> each.symbol().equals(json.asText()))
          .map(each -> CodeBlock.of("%T.%N", nameOf(generated.type()), each.name()))
          .findFirst()
          .orElseThrow();
    } else if (type instanceof TypeRef.Value value) {
      return switch (value.kind()) {
        case STRING -> code(json.asText());
        case BOOLEAN -> code(json.asBoolean());
        case BYTE, SHORT, INT, LONG -> json.canConvertToInt() ? code(json.asInt()) : null;
        default -> null;
      };
    }
    return null;
  }

  private static TypeSpec.Builder symbols(SourceType type) {
    TypeSpec.Builder out = TypeSpec.enumBuilder(type.name);
    for (SourceType.Constant constant : type.constants) {
      out.addEnumConstant(
          constant.name(),
          TypeSpec.anonymousClassBuilder()
              .addKdoc(kdoc(constant.doc()))
              .addAnnotations(annotations(constant.markers()))
              .build());
    }
    return out;
  }

  private static CodeBlock kdoc(@Nullable String doc) {
    String text = String.join("\n\n", SafeText.paragraphs(doc));
    return text.isEmpty() ? CodeBlock.builder().build() : CodeBlock.of("%L\n", text);
  }

  private static ClassName nameOf(SourceType type) {
    return new ClassName(type.packageName, type.name);
  }

  private static ClassName nameOf(Class<?> type) {
    return OWN_NAMES.getOrDefault(type, new ClassName(type.getPackageName(), type.getSimpleName()));
  }

  private static TypeName typeOf(TypeRef type) {
    if (type instanceof TypeRef.OrNull orNull) {
      TypeName name = typeOf(orNull.type());
      return name.copy(true, name.getAnnotations());
    } else if (type instanceof TypeRef.Value value) {
      return nameOf(value.valueClass()).copy(false, annotations(value.markers()));
    } else if (type instanceof TypeRef.Container container) {
      return ParameterizedTypeName.get(
          nameOf(container.raw()),
          container.arguments().stream().map(KotlinSource::typeOf).toList());
    }
    return type instanceof TypeRef.Generated generated ? nameOf(generated.type()) : TypeNames.ANY;
  }

  private static List<AnnotationSpec> annotations(List<Marker> markers) {
    List<AnnotationSpec> all = new ArrayList<>();
    for (Marker marker : markers) {
      AnnotationSpec.Builder out = AnnotationSpec.builder(nameOf(marker.type()));
      for (Map.Entry<String, Object> argument : marker.arguments()) {
        if (argument.getValue() instanceof List<?> several) {
          several.forEach(each -> out.addMember(code(each)));
        } else {
          out.addMember(
              "%L%L",
              argument.getKey().equals("value") ? "" : argument.getKey() + " = ",
              code(argument.getValue()));
        }
      }
      all.add(out.build());
    }
    return all;
  }

  private static CodeBlock code(Object value) {
    if (value instanceof Enum<?> constant) {
      return CodeBlock.of("%T.%L", nameOf(constant.getDeclaringClass()), constant.name());
    }
    return CodeBlock.of(
        "%L",
        value instanceof String text
            ? SafeText.literal(text, TypeGenerator.Language.KOTLIN)
            : value.toString());
  }
}
