package dev.carryover.avro.schema;

import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.support.FieldName;
import dev.carryover.support.IdentityKey;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes.Decimal;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;

/** What registries let through, though values then mean something else or parsers refuse it. */
final class AvroWarnings {
  /** By code and path, so that only the latest version that differs is named. */
  private final Map<String, Finding> found = new LinkedHashMap<>();

  private final Set<IdentityKey> seen = new HashSet<>();
  private final String top;
  private String version = "";

  private AvroWarnings(String top) {
    this.top = top;
  }

  static List<Finding> of(
      Schema schema, SortedMap<Integer, Schema> earlier, IntFunction<String> names) {
    AvroWarnings all = new AvroWarnings(schema.getName());
    SchemaTypes.within(schema).stream().filter(SchemaTypes::isNamed).forEach(all::checkNames);
    earlier.forEach(
        (version, old) -> {
          all.version = names.apply(version);
          all.compare(old, schema, "");
        });
    return List.copyOf(all.found.values());
  }

  private void checkNames(Schema type) {
    Stream<String> members =
        switch (type.getType()) {
          case RECORD -> type.getFields().stream().map(Field::name);
          case ENUM -> type.getEnumSymbols().stream();
          default -> Stream.empty();
        };
    List<String> illegal =
        Stream.concat(Stream.of(type.getFullName().split("\\.", -1)), members)
            .filter(name -> !NameValidator.STRICT_VALIDATOR.validate(name).isOK())
            .map(name -> '"' + name + '"')
            .toList();
    if (!illegal.isEmpty()) {
      String what =
          "has names that Avro does not allow, so parsers that check them refuse the schema: "
              + SchemaLimits.shortened(String.join(", ", illegal));
      String message = Code.ILLEGAL_NAME + ": " + type.getFullName() + " " + what;
      found.put(message, new Finding(Code.ILLEGAL_NAME, "", what, message));
    }
  }

  private void compare(Schema old, Schema now, String path) {
    UnionIndex all = new UnionIndex(now);
    for (Schema was : SchemaTypes.branches(old)) {
      List<Schema> branches = all.mayRead(was);
      Schema partner =
          branches.stream()
              .filter(is -> was.getType() == is.getType() && SchemaTypes.sameName(was, is))
              .findFirst()
              .or(() -> branches.stream().filter(is -> resolves(was, is)).findFirst())
              .orElse(null);
      if (partner != null) {
        compareBranch(was, partner, SchemaLimits.shortened(path));
      }
    }
  }

  /** Whether one of the two can read the other, going by their kinds and names. */
  private static boolean resolves(Schema was, Schema is) {
    if (SchemaTypes.isNamed(was)) {
      return was.getType() == is.getType()
          && (was.getName().equals(is.getName()) || is.getAliases().contains(was.getFullName()));
    }
    return SchemaTypes.isWider(was, is)
        || SchemaTypes.isWider(is, was)
        || (isBytes(was) && isBytes(is));
  }

  static boolean isBytes(Schema type) {
    return type.getType() == Schema.Type.STRING || type.getType() == Schema.Type.BYTES;
  }

  private void compareBranch(Schema was, Schema is, String path) {
    switch (is.getType()) {
      case ARRAY -> compare(was.getElementType(), is.getElementType(), path + "[]");
      case MAP -> compare(was.getValueType(), is.getValueType(), path + "{}");
      case RECORD -> {
        if (seen.add(new IdentityKey(was, is))) {
          int[] partners =
              FieldName.pair(
                  SchemaTypes.names(is.getFields()), SchemaTypes.names(was.getFields()), false);
          for (Field field : is.getFields()) {
            if (partners[field.pos()] >= 0) {
              Schema old = was.getFields().get(partners[field.pos()]).schema();
              compare(old, field.schema(), path + "." + field.name());
            } else if (field.hasDefaultValue() && FieldDefaults.bytes(field) == null) {
              String what = "has a default that is not of its type, so it cannot read ";
              add(Code.BAD_DEFAULT, path + "." + field.name(), what + version);
            }
          }
        }
      }
      default -> compareScalar(was, is, path);
    }
  }

  private void compareScalar(Schema was, Schema is, String path) {
    String change = "is %s and was %s in %s".formatted(label(is), label(was), version);
    LogicalCodec before = LogicalCodec.of(was);
    LogicalCodec after = LogicalCodec.of(is);
    if (was.getLogicalType() instanceof Decimal old && is.getLogicalType() instanceof Decimal now) {
      if (old.getScale() != now.getScale()) {
        int places = Math.abs(old.getScale() - now.getScale());
        add(
            Code.SCALE_CHANGED,
            path,
            change + ", so Avro's readers get values wrong by 10^" + places);
      } else if (now.getPrecision() < old.getPrecision()) {
        add(Code.NARROWED, path, change + ", so old values may have too many digits");
      }
    } else if (before != null && after != null && !before.equals(after)) {
      Code code = before.type() == after.type() ? Code.UNIT_CHANGED : Code.MEANING_CHANGED;
      add(code, path, change + ", and Avro's readers do not convert one to the other");
    } else if ((before == null) != (after == null)) {
      add(Code.MEANING_CHANGED, path, change + ", which is right only if the values meant that");
    } else if (SchemaTypes.isWider(is, was) && ScalarWidening.losesDigits(was, is)) {
      add(Code.DIGITS_LOST, path, change + ", so large values are rounded");
    } else if (was.getType() == Schema.Type.BYTES && is.getType() == Schema.Type.STRING) {
      add(Code.NARROWED, path, change + ", so bytes that are not UTF-8 are garbled");
    }
  }

  private static String label(Schema type) {
    if (type.getLogicalType() instanceof Decimal decimal) {
      return "decimal(%d,%d)".formatted(decimal.getPrecision(), decimal.getScale());
    }
    return type.getLogicalType() != null
        ? type.getLogicalType().getName()
        : Objects.requireNonNullElse(type.getProp(ConnectTypes.NAME), type.getName());
  }

  private void add(Code code, String path, String what) {
    String message = code + ": " + SchemaLimits.shortened(top + path) + " " + what;
    found.put(code + path, new Finding(code, path.replaceFirst("^\\.", ""), what, message));
  }
}
