package dev.carryover.thrift.idl;

import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Prints structs, with all the types that they use, as one self-contained IDL file. */
final class IdlPrinter {
  private static final Pattern IDENTIFIER = Pattern.compile("[A-Za-z_][\\w.]*");

  private final Map<IdlType, String> names = new IdentityHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final List<IdlType> types = new ArrayList<>();

  private IdlPrinter() {}

  /** The given structs keep their order, and stand before any other. */
  static String print(String namespace, List<IdlStruct> structs) {
    IdlPrinter printer = new IdlPrinter();
    structs.forEach(printer::name);
    StringBuilder enums =
        new StringBuilder(
            namespace.isEmpty() ? "" : "namespace java " + identifier(namespace) + "\n\n");
    StringBuilder rest = new StringBuilder();
    for (int i = 0; i < printer.types.size(); i++) {
      if (printer.types.get(i) instanceof IdlStruct struct) {
        printer.print(struct, rest);
      } else if (printer.types.get(i) instanceof Enumeration type) {
        enums.append("enum ").append(printer.name(type)).append(" {\n");
        type.numbers.forEach(
            (symbol, number) -> enums.append("  " + identifier(symbol) + " = " + number + "\n"));
        enums.append("}\n\n");
      }
    }
    return enums.append(rest).toString().strip() + "\n";
  }

  static String constant(Object value) {
    if (value instanceof String text) {
      return '"'
          + text.replace("\\", "\\\\")
              .replace("\"", "\\\"")
              .replace("\n", "\\n")
              .replace("\r", "\\r")
          + '"';
    }
    if (value instanceof Double number && number.isInfinite()) {
      return number > 0 ? "1e999" : "-1e999";
    }
    return value instanceof Literal literal ? literal.text() : value.toString();
  }

  /** Java allows more in a name than Thrift does, and {@code @SchemaName} allows anything. */
  private static String identifier(String name) {
    if (!IDENTIFIER.matcher(name).matches()) {
      throw new Fault(
          "\"%s\" cannot be a name in Thrift. Give it a @SchemaName of letters, digits and underscores"
              .formatted(name));
    }
    return name;
  }

  private void print(IdlStruct struct, StringBuilder out) {
    out.append(struct.keyword).append(' ').append(name(struct)).append(" {\n");
    for (Field field : struct.fields) {
      out.append("  ").append(field.id()).append(": ");
      if (field.presence() != Presence.UNSPECIFIED) {
        out.append(field.isRequired() ? "required " : "optional ");
      }
      out.append(name(field.type())).append(' ').append(identifier(field.name()));
      if (field.byDefault() != null) {
        out.append(" = ").append(constant(field.byDefault()));
      }
      out.append('\n');
    }
    boolean annotated = struct.isChoice && !struct.isUnion;
    out.append(annotated ? "} (" + IdlStruct.CHOICE + " = \"true\")\n\n" : "}\n\n");
  }

  private String name(IdlType type) {
    if (type instanceof ListOrSet items) {
      return (items.isSet() ? "set<" : "list<") + name(items.element()) + ">";
    } else if (type instanceof MapOf entries) {
      return "map<" + name(entries.key()) + ", " + name(entries.value()) + ">";
    } else if (type instanceof BaseType) {
      return type.label();
    }
    String name = names.get(type);
    if (name == null) {
      // Types of two files or packages may share a name.
      name = identifier(type.label());
      for (int suffix = 2; !taken.add(name); suffix++) {
        name = type.label() + suffix;
      }
      names.put(type, name);
      types.add(type);
    }
    return name;
  }
}
