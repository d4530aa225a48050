package dev.carryover.protobuf;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Seeded versions of one file. In all of them a number stands for the same kind of field. */
record RandomFiles(long seed) {
  private static final List<String> SCALARS =
      List.of("int32", "int64", "uint64", "sint32", "fixed64", "bool", "double", "string", "bytes");

  /** A version with some of the fields, in one of proto2, proto3, 2023 and 2024. */
  String version(String syntax, boolean hasGroups, Random random) {
    boolean isEdition = !syntax.startsWith("proto");
    StringBuilder text = new StringBuilder(isEdition ? "edition" : "syntax");
    text.append(" = '%s'; package p%d;\n".formatted(syntax, seed));
    boolean isImplicit = isEdition && random.nextBoolean();

    if (isEdition && random.nextBoolean()) {
      text.append(
          "option features = { message_encoding: DELIMITED repeated_field_encoding: EXPANDED };\n");
    }
    text.append(isImplicit ? "option features.field_presence = IMPLICIT;\n" : "");
    Version version = new Version(syntax, isEdition, isImplicit, hasGroups, random);
    return text.append("message Root {\n")
        .append(version.fields(new Random(seed), "stamp_", 14))
        .append(version.optional("int32", "stamp", 50))
        .append("}\nmessage Part {\n")
        .append(version.fields(new Random(~seed), "part_", 5))
        .append("}\nenum Kind { KIND_ZERO = 0; KIND_ONE = 1; KIND_LESS = -2; }\n")
        .toString();
  }

  private record Version(
      String syntax, boolean isEdition, boolean isImplicit, boolean hasGroups, Random random) {
    String fields(Random kinds, String prefix, int count) {
      StringBuilder text = new StringBuilder();
      StringBuilder members = new StringBuilder();
      for (int number = 1; number <= count; number++) {
        int kind = kinds.nextInt(9);
        String scalar = SCALARS.get(kinds.nextInt(SCALARS.size()));
        String name = prefix.charAt(0) + "f" + number;
        if (random.nextInt(3) == 0) {
          text.append(leftOut(number));
        } else if (kind == 8) {
          members.append("%s %s = %d;\n".formatted(scalar, name, number));
        } else {
          text.append(field(kind, scalar, name, number));
        }
      }
      return text + (members.isEmpty() ? "" : "oneof choice {\n" + members + "}\n");
    }

    private String leftOut(int number) {
      boolean isOpen = !syntax.equals("proto3") && random.nextBoolean();
      return random.nextBoolean() ? "" : (isOpen ? "extensions " : "reserved ") + number + ";\n";
    }

    private String field(int kind, String scalar, String name, int number) {
      String label = syntax.equals("proto2") ? "optional " : "";
      String sized = isEdition ? " [features.message_encoding = LENGTH_PREFIXED]" : "";
      return switch (kind) {
        case 0 -> "repeated %s %s = %d%s;\n".formatted(scalar, name, number, packing(scalar));
        case 1 -> "map<string, %s> %s = %d;\n".formatted(scalar, name, number);
        case 2 -> "map<int64, Part> %s = 0x%x;\n".formatted(name, number);
        case 3 -> "%sPart %s = 0%o%s;\n".formatted(label, name, number, sized);
        case 4 -> optional("Kind", name, number);
        case 5 -> hasGroups ? group(name, number) : "";
        default -> optional(scalar, name, number);
      };
    }

    private String packing(String scalar) {
      if (scalar.matches("string|bytes") || random.nextBoolean()) {
        return "";
      }
      return isEdition
          ? " [features.repeated_field_encoding = PACKED]"
          : " [packed = %s]".formatted(random.nextBoolean());
    }

    private String group(String name, int number) {
      String type = Character.toUpperCase(name.charAt(0)) + name.substring(1);
      return isEdition
          ? "message %s { string text = 1; } repeated %1$s %s = %d [features.message_encoding = DELIMITED];\n"
              .formatted(type, name, number)
          : "repeated group %s = %d { optional string text = 1; }\n".formatted(type, number);
    }

    String optional(String type, String name, int number) {
      boolean hasPresence = syntax.equals("proto2") || random.nextBoolean();
      List<String> options = new ArrayList<>();
      if (isEdition && hasPresence == isImplicit) {
        options.add("features.field_presence = " + (hasPresence ? "EXPLICIT" : "IMPLICIT"));
      }
      if (hasPresence && !syntax.equals("proto3") && random.nextBoolean()) {
        options.add("default = " + defaultOf(type));
      }
      String label = hasPresence && !isEdition ? "optional " : "";
      return "%s%s %s = %d %s;\n"
          .formatted(label, type, name, number, options.isEmpty() ? "" : options);
    }

    private String defaultOf(String type) {
      List<String> spellings =
          switch (type) {
            case "Kind" -> List.of("KIND_LESS");
            case "bool" -> List.of("true");
            case "double" -> List.of("1000000", "-inf", "1.5E-7", ".5", "0x10", "nan");
            case "string" -> List.of("'a\\n\"'", "\"\\303\\251\" 'é'", "'\\u20ac\\\\'");
            case "bytes" -> List.of("'\\0\\xff\"'", "'é'");
            default -> List.of("017", "0x1F", "9");
          };
      return spellings.get(random.nextInt(spellings.size()));
    }
  }
}
