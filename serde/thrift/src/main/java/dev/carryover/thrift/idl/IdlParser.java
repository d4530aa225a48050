package dev.carryover.thrift.idl;

import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.thrift.idl.IdlConstants.Symbol;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Literal;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Parses Thrift IDL, which libthrift cannot. Services and annotations are passed over. The first
 * pass declares the types and the second reads their fields, so a type may be used before it
 * stands.
 */
final class IdlParser {
  private static final int MAX_NESTING = 64;

  // Typedefs and constants that use one another let a few lines stand for an enormous text.
  private static final int MAX_TYPE_PARTS = 256;
  private static final int MAX_EXPANSION = 1 << 20;

  /** The file's own structs, unions and exceptions, in its order. */
  final List<IdlStruct> structs = new ArrayList<>();

  /** The same, with its enums among them. */
  final List<IdlType> types = new ArrayList<>();

  String namespace = "";

  /** Whether the file, or one that it includes, has its own type named uuid. */
  boolean hasOwnUuid;

  private final IdlTokens in;
  private final boolean builtInUuidWins;
  final Map<String, IdlParser> includes = new HashMap<>();
  private final Map<String, IdlType> declared = new HashMap<>();
  private final Map<String, Integer> typedefs = new HashMap<>();
  private final Map<String, Object> constants = new HashMap<>(Map.of("true", 1L, "false", 0L));

  /** The first token of each type, and of each member as Type.member. */
  private final Map<String, Integer> starts = new HashMap<>();

  private long expansionLeft;

  /** Counts the names that only the type of their constant can explain. */
  private int unknownNames;

  /** Throws IllegalArgumentException if the text is not valid. */
  static IdlParser parse(String text, Map<String, SchemaText> referenced) {
    return parse(text, referenced, false);
  }

  static IdlParser parse(String text, Map<String, SchemaText> referenced, boolean builtInUuidWins) {
    SchemaLimits.checkSize(text, referenced);
    return new IdlParser(text, referenced, builtInUuidWins, new HashMap<>());
  }

  private IdlParser(
      String text,
      Map<String, SchemaText> referenced,
      boolean builtInUuidWins,
      Map<String, Optional<IdlParser>> parsed) {
    this.builtInUuidWins = builtInUuidWins;
    in = new IdlTokens(text);
    expansionLeft = MAX_EXPANSION + 16L * text.length();
    List<Runnable> secondPass = new ArrayList<>();
    while (!in.peek().isEmpty()) {
      String keyword = in.next();
      switch (keyword) {
        case "include" -> include(unquote(in.next()), referenced, parsed);
        case "cpp_include" -> in.next();
        case "namespace" -> namespace(in.next(), in.name());
        case "const" -> {
          int at = in.position;
          skipType();
          String name = in.name();
          in.expect("=");
          int unknown = unknownNames;
          Object value = constant(0);
          constants.put(name, value);
          if (unknownNames > unknown) {
            secondPass.add(() -> IdlConstants.resolved(value, typeAt(at, 0), in));
          }
        }
        case "typedef" -> {
          int at = in.position;
          skipType();
          typedefs.put(unused(in.name()), at);
          secondPass.add(() -> typeAt(at, 0));
        }
        case "enum" -> enumeration();
        case "struct", "union", "exception" -> {
          IdlStruct struct = new IdlStruct(keyword, unused(in.name()));
          declared.put(struct.name, struct);
          structs.add(struct);
          note(struct);
          in.accept("xsd_all");
          int at = in.position;
          secondPass.add(() -> fields(struct, at));
          in.skipGroup("{", "}");
        }
        case "service" -> {
          in.name();
          if (in.accept("extends")) {
            in.name();
          }
          in.skipGroup("{", "}");
        }
        default -> throw in.error("expected a definition and found " + keyword);
      }
      skipAnnotations();
    }
    hasOwnUuid |= declaresUuid();
    secondPass.forEach(Runnable::run);
  }

  /** For a type whose keyword and name were the last tokens. */
  private void note(IdlType type) {
    types.add(type);
    starts.put(type.label(), in.position - 2);
  }

  /** The documentation of a type, or of Type.member. */
  @Nullable String doc(String name) {
    Integer start = starts.get(name);
    return start == null ? null : in.docBefore(start);
  }

  private void include(
      String path, Map<String, SchemaText> referenced, Map<String, Optional<IdlParser>> parsed) {
    SchemaText text = referenced.get(path);
    if (text == null) {
      throw in.error("the schema has no reference named " + path);
    }
    if (parsed.putIfAbsent(path, Optional.empty()) == null) {
      parsed.put(
          path, Optional.of(new IdlParser(text.text(), referenced, builtInUuidWins, parsed)));
    }
    IdlParser file =
        parsed
            .getOrDefault(path, Optional.empty())
            .orElseThrow(() -> in.error(path + " includes itself"));
    hasOwnUuid |= file.hasOwnUuid;
    String name = path.substring(path.lastIndexOf('/') + 1);
    includes.put(name.replaceFirst("\\.[^.]*$", "") + ".", file);
    if (!name.endsWith(".thrift")) {
      includes.put(name + ".", file);
    }
  }

  private void namespace(String language, String name) {
    if (language.equals("java") || (language.equals("*") && namespace.isEmpty())) {
      namespace = name;
    }
  }

  private String unused(String name) {
    SchemaLimits.checkName(name);
    if (declared.containsKey(name) || typedefs.containsKey(name)) {
      throw in.error(name + " is defined twice");
    }
    return name;
  }

  private void enumeration() {
    Enumeration type = new Enumeration(unused(in.name()), false);
    declared.put(type.label(), type);
    note(type);
    in.expect("{");
    for (int number = 0; !in.accept("}"); number++) {
      String symbol = in.name();
      starts.put(type.label() + "." + symbol, in.position - 1);
      number = in.accept("=") ? integer() : number;
      type.add(symbol, number);
      constants.put(type.label() + "." + symbol, new Symbol(symbol, (long) number));
      skipAnnotations();
    }
  }

  private void fields(IdlStruct struct, int at) {
    in.position = at;
    in.expect("{");
    for (int implicit = 0; !in.accept("}"); ) {
      int start = in.position;
      int id;
      if (in.peek().matches("[+-]?\\d.*")) {
        id = integer();
        in.expect(":");
      } else {
        do {
          id = --implicit;
        } while (struct.field(id) != null);
      }
      Presence presence =
          in.accept("required")
              ? Presence.REQUIRED
              : in.accept("optional") ? Presence.OPTIONAL : Presence.UNSPECIFIED;
      IdlType type = type(0);
      in.accept("&");
      starts.put(struct.name + "." + in.peek(), start);
      String name = in.name();
      Object byDefault = in.accept("=") ? IdlConstants.resolved(constant(0), type, in) : null;
      struct.add(new Field(id, name, type, presence, byDefault));
      in.accept("xsd_optional");
      in.accept("xsd_nillable");
      if (in.accept("xsd_attrs")) {
        in.skipGroup("{", "}");
      }
      skipAnnotations();
    }
    struct.isChoice |= in.accept("(") && in.accept(IdlStruct.CHOICE);
  }

  private IdlType type(int depth) {
    requireShallow(depth);
    String name = in.name();
    IdlType type;
    in.skipSetting("cpp_type");
    if (in.accept("<")) {
      type =
          switch (name) {
            case "list", "set" -> new ListOrSet(name.equals("set"), type(depth + 1));
            case "map" -> new MapOf(type(depth + 1), type(depth + 1));
            default -> throw in.error(name + " is no container");
          };
      in.expect(">");
      in.skipSetting("cpp_type");
      if (parts(type) > MAX_TYPE_PARTS) {
        throw in.error("a type is too large once its typedefs are written out");
      }
    } else {
      type = named(name.equals("byte") ? "i8" : name, depth);
    }
    skipAnnotations();
    return type;
  }

  private static int parts(@Nullable IdlType type) {
    return type == null ? 0 : 1 + parts(IdlType.keyOf(type)) + parts(IdlType.elementOf(type));
  }

  /** Before Thrift had the type, files declared a uuid of their own. */
  private boolean declaresUuid() {
    return !builtInUuidWins && (declared.containsKey("uuid") || typedefs.containsKey("uuid"));
  }

  private IdlType named(String name, int depth) {
    boolean isOwn = name.equals("uuid") && declaresUuid();
    for (BaseType scalar : BaseType.values()) {
      if (!isOwn && scalar.label().equals(name)) {
        return scalar;
      }
    }
    IdlType type = declared.get(name);
    Integer alias = typedefs.get(name);
    int dot = name.lastIndexOf('.') + 1;
    IdlParser file = includes.get(name.substring(0, dot));
    if (type != null) {
      return type;
    } else if (alias != null) {
      // Remembered, or a chain of typedefs of maps would be read exponentially often.
      type = typeAt(alias, depth + 1);
      declared.put(name, type);
      return type;
    } else if (file != null) {
      return file.named(name.substring(dot), depth);
    }
    throw in.error("there is no type " + name);
  }

  private IdlType typeAt(int at, int depth) {
    int resume = in.position;
    in.position = at;
    IdlType type = type(depth);
    in.position = resume;
    return type;
  }

  private Object constant(int depth) {
    requireShallow(depth);
    String token = in.next();
    if (token.equals("[") || token.equals("{")) {
      return literal(token, token.equals("[") ? "]" : "}", depth);
    } else if (IdlTokens.isQuoted(token)) {
      return unquote(token);
    } else if (token.matches("[+-]?(0x.*|\\d+)")) {
      try {
        return token.contains("x") ? Long.decode(token) : Long.valueOf(token);
      } catch (NumberFormatException e) {
        throw in.error("an integer is beyond 64 bits");
      }
    } else if (token.matches("[+-]?[\\d.].*")) {
      return Double.valueOf(token);
    }
    Object value = constants.get(token);
    for (Map.Entry<String, IdlParser> file : includes.entrySet()) {
      if (value == null && token.startsWith(file.getKey())) {
        value = file.getValue().constants.get(token.substring(file.getKey().length()));
      }
    }
    if (value == null) {
      unknownNames++;
      return new Symbol(token, null);
    }
    expansionLeft -= IdlPrinter.constant(value).length();
    if (expansionLeft < 0) {
      throw in.error("the constants are too large once they are written out");
    }
    return value;
  }

  private Literal literal(String open, String close, int depth) {
    StringBuilder text = new StringBuilder(open);
    List<Object> parts = new ArrayList<>();
    while (!in.accept(close)) {
      text.append(parts.isEmpty() ? "" : in.accept(":") ? ": " : ", ");
      Object part = constant(depth + 1);
      text.append(IdlPrinter.constant(part));
      parts.add(part);
    }
    return new Literal(text.append(close).toString(), parts);
  }

  private int integer() {
    if (IdlConstants.resolved(constant(0), null, in) instanceof Long number
        && number == number.intValue()) {
      return number.intValue();
    }
    throw in.error("expected an integer of 32 bits");
  }

  private void requireShallow(int depth) {
    if (depth > MAX_NESTING) {
      throw in.error("a type or constant refers to itself, or is nested too deeply");
    }
  }

  private void skipType() {
    in.name();
    in.skipSetting("cpp_type");
    in.skipGroup("<", ">");
    in.skipSetting("cpp_type");
    skipAnnotations();
  }

  private void skipAnnotations() {
    in.skipGroup("(", ")");
  }

  private String unquote(String token) {
    if (!IdlTokens.isQuoted(token)) {
      throw in.error("expected a quoted text and found " + token);
    }
    return token.substring(1, token.length() - 1).translateEscapes();
  }
}
