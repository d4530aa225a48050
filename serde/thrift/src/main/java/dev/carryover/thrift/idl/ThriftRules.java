package dev.carryover.thrift.idl;

import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaRules.Source;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType.BaseType;
import dev.carryover.thrift.idl.IdlType.Enumeration;
import dev.carryover.thrift.idl.IdlType.ListOrSet;
import dev.carryover.thrift.idl.IdlType.MapOf;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.IntFunction;

/** Thrift IDL, as a registry finds it. */
public final class ThriftRules implements SchemaRules {
  public static final String TYPE = "THRIFT";

  @Override
  public String type() {
    return TYPE;
  }

  /** Definitions are never reordered, because a record names its struct by position. */
  @Override
  public String canonical(Source schema, boolean normalize) {
    structs(schema);
    return normalize ? String.join(" ", new IdlTokens(schema.text()).all) : schema.text();
  }

  @Override
  public List<Finding> incompatibilities(Source reader, Source writer) {
    Map<String, IdlStruct> readers = structs(reader);
    Collection<IdlStruct> writers = structs(writer).values();
    Set<IdlType> nested = new HashSet<>();
    for (IdlStruct struct : writers) {
      struct.fields.stream()
          .flatMap(field -> IdlType.declaredIn(field.type()).stream())
          .filter(type -> type != struct)
          .forEach(nested::add);
    }
    Comparison comparison = new Comparison();
    for (IdlStruct written : writers) {
      IdlStruct read = readers.get(written.name);
      if (read != null) {
        comparison.compareAll(read, written);
      } else if (!nested.contains(written)) {
        comparison.add(Code.MESSAGE_REMOVED, written.name, "the reader has no such struct");
      }
    }
    return List.copyOf(comparison.problems);
  }

  @Override
  public List<Finding> warnings(
      Source schema, SortedMap<Integer, Source> earlier, IntFunction<String> names) {
    Map<String, IdlStruct> structs = structs(schema);
    Map<String, Finding> warnings = new LinkedHashMap<>();
    earlier.forEach(
        (version, source) -> {
          for (IdlStruct before : structs(source).values()) {
            for (Field was : before.fields) {
              IdlStruct struct = structs.get(before.name);
              Field is = struct == null ? null : struct.field(was.id());
              if (is != null
                  && !(is.name().equals(was.name()) && is.type().wire() == was.type().wire())) {
                String path = before.name + "." + is.name();
                String detail =
                    "reuses the id %d, which was %s %s in %s"
                        .formatted(is.id(), was.type().label(), was.name(), names.apply(version));
                warnings.put(
                    path, new Finding(Code.NUMBER_REUSED, path, detail, path + " " + detail));
              }
            }
          }
        });
    return List.copyOf(warnings.values());
  }

  private static Map<String, IdlStruct> structs(Source schema) {
    Map<String, IdlStruct> structs = new LinkedHashMap<>();
    IdlParser.parse(schema.text(), schema.referenced())
        .structs
        .forEach(s -> structs.put(s.name, s));
    return structs;
  }

  private static final class Comparison {
    final Set<Finding> problems = new LinkedHashSet<>();
    private final Set<List<IdlType>> seen = new HashSet<>();
    private final Queue<Runnable> pending = new ArrayDeque<>();

    void add(Code code, String path, String detail) {
      problems.add(new Finding(code, path, detail, path + ": " + detail));
    }

    /** A queue, because a chain of structs may be longer than the stack is deep. */
    void compareAll(IdlStruct reader, IdlStruct writer) {
      reads(reader, writer);
      while (!pending.isEmpty()) {
        pending.remove().run();
      }
    }

    /** Whether the types are of one kind. What differs inside them is added to the problems. */
    private boolean reads(IdlType reader, IdlType writer) {
      if (reader instanceof IdlStruct read && writer instanceof IdlStruct written) {
        if (seen.add(List.of(read, written))) {
          pending.add(() -> compare(read, written));
        }
        return true;
      } else if (reader instanceof Enumeration read && writer instanceof Enumeration written) {
        if (seen.add(List.of(read, written))) {
          compare(read, written);
        }
        return true;
      } else if (reader instanceof ListOrSet read && writer instanceof ListOrSet written) {
        return read.isSet() == written.isSet() && reads(read.element(), written.element());
      } else if (reader instanceof MapOf read && writer instanceof MapOf written) {
        return reads(read.key(), written.key()) && reads(read.value(), written.value());
      }
      return reader.wire() == writer.wire()
          && !(reader == BaseType.STRING && writer == BaseType.BINARY);
    }

    private void compare(Enumeration reader, Enumeration writer) {
      for (String name : reader.movedIn(writer)) {
        add(
            Code.NUMBER_CHANGED,
            reader.label() + "." + name,
            "its number is %d, and the writer's is %d"
                .formatted(reader.numbers.get(name), writer.numbers.get(name)));
      }
    }

    private void compare(IdlStruct reader, IdlStruct writer) {
      if (reader.isUnion && !writer.isUnion) {
        add(Code.TYPE_CHANGED, reader.name, "a struct cannot be read as a union");
      }
      for (Field field : reader.fields) {
        String where = reader.name + "." + field.name();
        Field written = writer.field(field.id());
        Field namesake = writer.field(field.name());
        if (namesake != null && namesake != written) {
          add(
              Code.NUMBER_CHANGED,
              where,
              "its id is " + field.id() + ", and the writer's is " + namesake.id());
        } else if (written != null && !reads(field.type(), written.type())) {
          add(
              Code.TYPE_CHANGED,
              where,
              "the writer's id %d is %s %s, which cannot be read as %s"
                  .formatted(
                      field.id(), written.type().label(), written.name(), field.type().label()));
        } else if (field.isRequired()
            && !reader.isUnion
            && (written == null || !written.isRequired() || writer.isUnion)) {
          add(
              Code.REQUIRED_FIELD_ADDED,
              where,
              "it is required, and the writer "
                  + (written == null ? "lacks it" : "may leave it out"));
        }
      }
    }
  }
}
