package dev.carryover.generator;

import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.AnnotationSpec;
import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.FieldSpec;
import com.palantir.javapoet.JavaFile;
import com.palantir.javapoet.MethodSpec;
import com.palantir.javapoet.ParameterSpec;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import com.palantir.javapoet.TypeSpec;
import dev.carryover.UnknownFields;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.lang.model.element.Modifier;
import org.jspecify.annotations.NullMarked;
import org.jspecify.annotations.Nullable;

/** Writes a type in Java. */
final class JavaSource {
  /**
   * JavaPoet fills each line with components. So each gets this annotation, which then makes way
   * for a line break. {@link SafeText} lets no text of a schema spell it.
   */
  private static final String NEW_LINE = "\u00a4";

  private static final Pattern BREAK = Pattern.compile("(?<=[(,])\\s*@" + NEW_LINE + "\\s+");

  private JavaSource() {}

  static String of(SourceType type) {
    TypeSpec.Builder out =
        switch (type.kind) {
          case RECORD -> type.isWide() ? plainClass(type) : record(type);
          case ENUM -> symbols(type);
          case SEALED ->
              documented(TypeSpec.interfaceBuilder(type.name), javadoc(type.doc))
                  .addModifiers(Modifier.SEALED)
                  .addPermittedSubclasses(type.permitted.stream().map(JavaSource::nameOf).toList());
        };
    out.addModifiers(Modifier.PUBLIC)
        .addAnnotations(annotations(type.markers))
        .addSuperinterfaces(type.interfaces.stream().map(JavaSource::nameOf).toList());
    JavaFile file =
        JavaFile.builder(type.packageName, out.build())
            .addFileComment(Sources.HEADER)
            .skipJavaLangImports(true)
            .build();
    return BREAK.matcher(file.toString()).replaceAll("\n    ");
  }

  private static TypeSpec.Builder record(SourceType type) {
    ClassName newLine = ClassName.get(type.packageName, NEW_LINE);
    MethodSpec.Builder components = MethodSpec.constructorBuilder();
    var parameters = new StringBuilder();
    for (SourceType.Member member : type.members) {
      components.addParameter(
          ParameterSpec.builder(typeOf(member.type, true), member.name)
              .addAnnotation(newLine)
              .addAnnotations(annotations(member.allMarkers()))
              .build());
      String doc = String.join("\n", SafeText.paragraphs(member.field.doc()));
      if (!doc.isEmpty()) {
        parameters.append("@param %s %s\n".formatted(member.name, doc.replace("\n", "\n    ")));
      }
    }
    ParameterSpec.Builder place = ParameterSpec.builder(UnknownFields.class, type.place);
    components.addParameter(
        (type.members.isEmpty() ? place : place.addAnnotation(newLine)).build());
    String doc = javadoc(type.doc);
    return documented(
            TypeSpec.recordBuilder(type.name),
            doc + (doc.isEmpty() || parameters.isEmpty() ? "" : "\n") + parameters)
        .addAnnotation(NullMarked.class)
        .recordConstructor(components.build());
  }

  private static TypeSpec.Builder plainClass(SourceType type) {
    TypeSpec.Builder out =
        documented(TypeSpec.classBuilder(type.name), javadoc(type.doc))
            .addAnnotation(NullMarked.class)
            .addModifiers(Modifier.FINAL);
    for (SourceType.Member member : type.members) {
      out.addField(
          FieldSpec.builder(typeOf(member.type, true), member.name, Modifier.PUBLIC)
              .addJavadoc(comment(javadoc(member.field.doc())))
              .addAnnotations(annotations(member.allMarkers()))
              .build());
    }
    return out.addField(
        FieldSpec.builder(UnknownFields.class, type.place, Modifier.PUBLIC)
            .initializer("$T.none()", UnknownFields.class)
            .build());
  }

  private static TypeSpec.Builder symbols(SourceType type) {
    TypeSpec.Builder out = documented(TypeSpec.enumBuilder(type.name), javadoc(type.doc));
    for (SourceType.Constant constant : type.constants) {
      out.addEnumConstant(
          constant.name(),
          documented(TypeSpec.anonymousClassBuilder(""), javadoc(constant.doc()))
              .addAnnotations(annotations(constant.markers()))
              .build());
    }
    return out;
  }

  private static TypeSpec.Builder documented(TypeSpec.Builder type, String javadoc) {
    return type.addJavadoc(comment(javadoc));
  }

  private static CodeBlock comment(String javadoc) {
    return javadoc.isEmpty() ? CodeBlock.of("") : CodeBlock.of("$L", javadoc);
  }

  private static String javadoc(@Nullable String doc) {
    return SafeText.paragraphs(doc).stream()
        .map(paragraph -> paragraph + "\n")
        .collect(joining("\n<p>"));
  }

  private static ClassName nameOf(SourceType type) {
    return ClassName.get(type.packageName, type.name);
  }

  private static TypeName typeOf(TypeRef type, boolean mayBePrimitive) {
    if (type instanceof TypeRef.OrNull orNull) {
      return typeOf(orNull.type(), false).annotated(AnnotationSpec.builder(Nullable.class).build());
    } else if (type instanceof TypeRef.Value value) {
      TypeName name = ClassName.get(value.valueClass());
      return mayBePrimitive && name.isBoxedPrimitive()
          ? name.unbox()
          : name.annotated(annotations(value.markers()));
    } else if (type instanceof TypeRef.Container container) {
      return ParameterizedTypeName.get(
          ClassName.get(container.raw()),
          container.arguments().stream().map(each -> typeOf(each, false)).toArray(TypeName[]::new));
    }
    return type instanceof TypeRef.Generated generated
        ? nameOf(generated.type())
        : ClassName.OBJECT;
  }

  private static List<AnnotationSpec> annotations(List<Marker> markers) {
    List<AnnotationSpec> all = new ArrayList<>();
    for (Marker marker : markers) {
      AnnotationSpec.Builder out = AnnotationSpec.builder(marker.type());
      marker
          .arguments()
          .forEach(argument -> out.addMember(argument.getKey(), code(argument.getValue())));
      all.add(out.build());
    }
    return all;
  }

  private static CodeBlock code(Object value) {
    if (value instanceof List<?> several) {
      return several.stream().map(JavaSource::code).collect(CodeBlock.joining(", ", "{", "}"));
    } else if (value instanceof Enum<?> constant) {
      return CodeBlock.of("$T.$L", constant.getDeclaringClass(), constant.name());
    }
    return CodeBlock.of(
        "$L",
        value instanceof String text ? SafeText.literal(text, TypeGenerator.Language.JAVA) : value);
  }
}
