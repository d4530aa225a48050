package dev.carryover.protobuf.schema;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor.Type;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.schema.ProtoPrinter.Style;
import dev.carryover.registry.Finding;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Protobuf, as a registry finds it. It takes text or a base64 descriptor, and stores text. */
public final class ProtobufRules implements SchemaRules {
  static final String TYPE = "PROTOBUF";

  @Override
  public String type() {
    return TYPE;
  }

  @Override
  public String canonical(Source schema, boolean normalize) {
    FileDescriptor file = parse(schema);
    try {
      return printed(file, schema, normalize ? Style.SORTED : Style.PLAIN);
    } catch (IllegalArgumentException e) {
      // An entry type of an unusual name may be used elsewhere, or the usual name may be taken.
      return printed(file, schema, Style.ENTRIES);
    }
  }

  private static String printed(FileDescriptor file, Source schema, Style style) {
    String text = ProtoPrinter.print(ProtoDescriptors.qualified(file).build(), file, style);
    // protobuf-java leaves some of a descriptor's names, defaults and options unchecked. Printed,
    // they could break the text or add declarations to it.
    String problem = "it has a name, default or option that .proto text cannot hold";
    FileDescriptor printed;
    try {
      printed = parse(new Source(text, schema.referenced()));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(problem + ": " + e.getMessage(), e);
    }
    if (!fields(printed).equals(fields(file))) {
      throw new IllegalArgumentException(problem);
    }
    return text;
  }

  /** A map's entry type goes by its field, since {@code map<>} does not keep the type's name. */
  private static Set<List<?>> fields(FileDescriptor file) {
    return ProtoDescriptors.messages(file)
        .filter(message -> !message.getOptions().getMapEntry())
        .flatMap(message -> message.getFields().stream())
        .<List<?>>map(field -> List.of(field.getContainingType().getFullName(), encoding(field)))
        .collect(Collectors.toSet());
  }

  private static List<?> encoding(FieldDescriptor field) {
    return List.of(
        field.getNumber(),
        field.getType(),
        field.getType() == Type.BYTES ? field.getDefaultValue() : "",
        field.isMapField()
            ? field.getMessageType().getFields().stream()
                .map(part -> List.of(part.getNumber(), part.getType()))
                .toList()
            : "");
  }

  @Override
  public List<Finding> incompatibilities(Source reader, Source writer) {
    return ProtobufIncompatibilities.of(parse(reader), parse(writer));
  }

  @Override
  public List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    SortedMap<Integer, FileDescriptor> history = new TreeMap<>();
    earlier.forEach((version, source) -> history.put(version, parse(source)));
    return ProtobufWarnings.of(parse(schema), history, names);
  }

  @Override
  public String formatted(Source schema, String format) {
    if (!format.equalsIgnoreCase("serialized")) {
      return schema.text();
    }
    FileDescriptorProto file =
        ProtoDescriptors.qualified(
                parse(schema), (field, out) -> out.setJsonName(field.getJsonName()))
            .build();
    // Custom options are left out. They are held only as text, and this form needs their numbers.
    return Base64.getEncoder()
        .encodeToString(
            ProtoDescriptors.without(
                    file, field -> field.getName().equals(ProtoOptions.UNINTERPRETED))
                .toByteArray());
  }

  private static FileDescriptor parse(Source schema) {
    return ProtoFile.parse(new SchemaText(TYPE, schema.text()), schema.referenced(), null)
        .descriptor;
  }
}
