package dev.carryover.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.JavaFeaturesProto;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The protoc that the build downloaded for the tests' own classes, as an oracle. */
final class Protoc {
  private static final List<FileDescriptor> IMPORTS =
      List.of(DescriptorProtos.getDescriptor(), JavaFeaturesProto.getDescriptor());

  private Protoc() {}

  /** Compiles all the texts in one run, so each needs a package of its own. */
  static List<FileDescriptor> compile(Path temporary, List<String> texts) throws Exception {
    Path folder = Files.createTempDirectory(temporary, "protoc");
    Files.createDirectories(folder.resolve("google/protobuf"));
    for (FileDescriptor imported : IMPORTS) {
      try (InputStream in = Protoc.class.getClassLoader().getResourceAsStream(imported.getName())) {
        Files.copy(in, folder.resolve(imported.getName()));
      }
    }
    List<String> command = new ArrayList<>(List.of(executable(), "-I.", "-oall.bin"));
    for (int i = 0; i < texts.size(); i++) {
      Files.writeString(folder.resolve(i + ".proto"), texts.get(i));
      command.add(i + ".proto");
    }
    Process protoc =
        new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(protoc.getInputStream().readAllBytes(), UTF_8);
    assertThat(protoc.waitFor()).as(output).isZero();
    List<FileDescriptor> files = new ArrayList<>();
    for (FileDescriptorProto file :
        FileDescriptorSet.parseFrom(Files.readAllBytes(folder.resolve("all.bin"))).getFileList()) {
      files.add(FileDescriptor.buildFrom(file, IMPORTS.toArray(FileDescriptor[]::new)));
    }
    return files;
  }

  private static String executable() throws Exception {
    try (Stream<Path> files = Files.walk(Path.of("target/protobuf-maven-plugin"))) {
      return files
          .filter(file -> file.getFileName().toString().matches("protoc.*\\.exe"))
          .findFirst()
          .orElseThrow()
          .toAbsolutePath()
          .toString();
    }
  }

  /** All that a file says about values and their bytes, in no order. */
  static Set<String> meaning(FileDescriptor file) {
    Set<String> facts = new TreeSet<>();
    add(file.getMessageTypes(), file.getEnumTypes(), file.getExtensions(), facts);
    return facts;
  }

  private static void add(
      List<Descriptor> messages,
      List<EnumDescriptor> enums,
      List<FieldDescriptor> fields,
      Set<String> facts) {
    fields.forEach(field -> facts.add(meaning(field)));
    for (EnumDescriptor type : enums) {
      facts.add(
          type.getFullName()
              + type.isClosed()
              + type.toProto().getReservedRangeList()
              + type.toProto().getReservedNameList());
      type.getValues().forEach(value -> facts.add(value.getFullName() + "=" + value.getNumber()));
    }
    for (Descriptor type : messages) {
      facts.add(
          type.getFullName()
              + type.toProto().getReservedRangeList()
              + type.toProto().getReservedNameList()
              + type.toProto().getVisibility());
      type.toProto()
          .getExtensionRangeList()
          .forEach(
              range -> facts.add(type.getFullName() + range.getStart() + ".." + range.getEnd()));
      type.getFields().forEach(field -> facts.add(meaning(field)));
      add(type.getNestedTypes(), type.getEnumTypes(), type.getExtensions(), facts);
    }
  }

  private static String meaning(FieldDescriptor field) {
    Object type =
        switch (field.getJavaType()) {
          case MESSAGE -> field.getMessageType().getFullName();
          case ENUM -> field.getEnumType().getFullName() + field.legacyEnumFieldTreatedAsClosed();
          case BYTE_STRING ->
              field.hasDefaultValue()
                  ? Arrays.toString(((ByteString) field.getDefaultValue()).toByteArray())
                  : "";
          default -> "";
        };
    return Stream.of(
            field.getFullName(),
            field.getContainingType().getFullName(),
            field.getNumber(),
            field.getType(),
            type,
            field.isRepeated(),
            field.isRequired(),
            field.hasPresence(),
            field.isPacked(),
            field.needsUtf8Check(),
            field.getJsonName(),
            field.getOptions().getDeprecated(),
            field.getRealContainingOneof() == null ? "" : field.getRealContainingOneof().getName(),
            field.hasDefaultValue() && field.getType() != FieldDescriptor.Type.BYTES
                ? field.getDefaultValue()
                : "")
        .toList()
        .toString();
  }
}
