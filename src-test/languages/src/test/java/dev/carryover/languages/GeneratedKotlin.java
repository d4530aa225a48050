package dev.carryover.languages;

import static java.util.stream.Collectors.joining;

import dev.carryover.generator.TypeGenerator;
import dev.carryover.registry.SchemaText;
import dev.carryover.spi.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.IntStream;

/** The build runs this before Kotlin's compiler, to give GeneratedTest its types. */
public final class GeneratedKotlin {
  private GeneratedKotlin() {}

  /** Takes the folder of the generator's example schemas, and the one to write to. */
  public static void main(String[] args) throws IOException {
    Path schemas = Path.of(args[0]);
    Path out = Path.of(args[1]);
    generate("AVRO", Files.readString(schemas.resolve("order.avsc")), "avro", out);
    generate("PROTOBUF", Files.readString(schemas.resolve("order.proto")), "protobuf", out);
    generate("THRIFT", Files.readString(schemas.resolve("order.thrift")), "thrift", out);
    generate("JSON", Files.readString(schemas.resolve("awkward.json")), "json", out);
    generate("THRIFT", struct("Widest", 240) + struct("TooWide", 241), "wide", out);
  }

  private static String struct(String name, int width) {
    List<String> types = List.of("required i32", "required string", "optional bool");
    return IntStream.rangeClosed(1, width)
        .mapToObj(id -> "%d: %s f%d".formatted(id, types.get(id % 3), id))
        .collect(joining("\n", "struct " + name + " {\n", "\n}\n"));
  }

  private static void generate(String type, String text, String packageName, Path out)
      throws IOException {
    Format format =
        ServiceLoader.load(Format.class).stream()
            .map(ServiceLoader.Provider::get)
            .filter(each -> each.schemaType().equals(type))
            .findFirst()
            .orElseThrow();
    new TypeGenerator("generated." + packageName, TypeGenerator.Language.KOTLIN, null, List.of())
        .generate(format.parse(new SchemaText(type, text), Map.of(), null).view(), "")
        .writeTo(out);
  }
}
