package dev.carryover.avro.schema;

import dev.carryover.registry.Finding;
import dev.carryover.registry.Finding.Code;
import dev.carryover.registry.limits.SchemaLimits;
import dev.carryover.support.IdentityKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;
import org.apache.avro.SchemaCompatibility;
import org.jspecify.annotations.Nullable;

/**
 * Why one schema cannot read another, by the rules of Avro's {@link SchemaCompatibility}. That
 * passes some recursive unions that cannot be read, and repeats a type's findings for each path
 * that leads to it, of which there can be exponentially many. Here each pair of types is judged
 * once, and reported where it is first met.
 */
final class AvroIncompatibilities {
  /** At a step from a pair of types: either a cause, or the flaws of another pair. */
  private record Flaw(String step, @Nullable Code code, String cause, List<Flaw> within) {}

  private final Map<IdentityKey, List<Flaw>> judged = new HashMap<>();
  private final Map<IdentityKey, UnionIndex> unions = new HashMap<>();
  private final Set<IdentityKey> reported = new HashSet<>();
  private final Set<Finding> causes = new LinkedHashSet<>();

  private AvroIncompatibilities() {}

  static List<Finding> of(Schema reader, Schema writer) {
    AvroIncompatibilities all = new AvroIncompatibilities();
    List<Flaw> flaws;
    int flawed;
    // A pair may have passed by assuming another that then failed, which a union can hide.
    do {
      flawed = all.judged.size();
      flaws = all.flaws(reader, writer);
      all.judged.values().removeIf(List::isEmpty);
    } while (flaws.isEmpty() && all.judged.size() > flawed);
    all.report(flaws, reader.getName(), "");
    return List.copyOf(all.causes);
  }

  private void report(List<Flaw> flaws, String top, String path) {
    for (Flaw flaw : flaws) {
      String place = SchemaLimits.shortened(path + flaw.step());
      if (flaw.code() != null) {
        String message = SchemaLimits.shortened(top + place) + ": " + flaw.cause();
        causes.add(new Finding(flaw.code(), place.replaceFirst("^\\.", ""), flaw.cause(), message));
      } else if (reported.add(new IdentityKey(flaw.within()))) {
        report(flaw.within(), top, place);
      }
    }
  }

  private List<Flaw> flaws(Schema reader, Schema writer) {
    IdentityKey pair = new IdentityKey(reader, writer);
    // A pair that is met again within itself adds no flaw of its own.
    List<Flaw> earlier = SchemaTypes.isNamed(writer) ? judged.putIfAbsent(pair, List.of()) : null;
    if (earlier != null) {
      return earlier;
    }
    List<Flaw> flaws = new ArrayList<>();
    if (writer.isUnion()) {
      for (Schema branch : writer.getTypes()) {
        add(flaws, "", flaws(reader, branch));
      }
    } else if (reader.isUnion()) {
      choose(reader, writer, flaws);
    } else if (reader.getType() == writer.getType()) {
      compare(reader, writer, flaws);
    } else if (!SchemaTypes.isWider(reader, writer)
        && !(AvroWarnings.isBytes(reader) && AvroWarnings.isBytes(writer))) {
      add(flaws, "", Code.TYPE_CHANGED, mismatch(reader, writer));
    }
    judged.replace(pair, flaws);
    return flaws;
  }

  private void choose(Schema union, Schema writer, List<Flaw> flaws) {
    List<Flaw> ofNamesake = List.of();
    for (Schema branch :
        unions
            .computeIfAbsent(new IdentityKey(union), unused -> new UnionIndex(union))
            .mayRead(writer)) {
      List<Flaw> found = flaws(branch, writer);
      if (found.isEmpty()) {
        return;
      }
      if (ofNamesake.isEmpty() && branch.getName().equals(writer.getName())) {
        ofNamesake = found;
      }
    }
    if (ofNamesake.isEmpty()) {
      add(
          flaws,
          "",
          Code.TYPE_CHANGED,
          "no branch of the reader's union can read " + writer.getFullName());
    }
    add(flaws, "", ofNamesake);
  }

  private void compare(Schema reader, Schema writer, List<Flaw> flaws) {
    if (SchemaTypes.isNamed(reader) && !SchemaCompatibility.schemaNameEquals(reader, writer)) {
      add(flaws, "", Code.TYPE_RENAMED, mismatch(reader, writer) + " without an alias");
    }
    switch (reader.getType()) {
      case ARRAY -> add(flaws, "[]", flaws(reader.getElementType(), writer.getElementType()));
      case MAP -> add(flaws, "{}", flaws(reader.getValueType(), writer.getValueType()));
      case FIXED -> compareSizes(reader.getFixedSize(), writer.getFixedSize(), flaws);
      case ENUM -> compareSymbols(reader, writer, flaws);
      case RECORD -> {
        for (Field field : reader.getFields()) {
          List<Field> written =
              Stream.concat(Stream.of(field.name()), field.aliases().stream())
                  .distinct()
                  .map(writer::getField)
                  .filter(Objects::nonNull)
                  .filter(each -> !isAmbiguousAlready(field, each, reader, writer))
                  .toList();
          if (written.size() > 1) {
            add(
                flaws,
                "." + field.name(),
                Code.AMBIGUOUS_ALIAS,
                "its name and aliases match several of the writer's fields: "
                    + written.stream().map(Field::name).toList());
          } else if (written.size() == 1) {
            add(flaws, "." + field.name(), flaws(field.schema(), written.get(0).schema()));
          } else if (!field.hasDefaultValue()) {
            add(flaws, "." + field.name(), Code.REQUIRED_FIELD_ADDED, lacked(field.schema()));
          }
        }
      }
      default -> {}
    }
  }

  /**
   * Whether both schemas have the other field beside this one, and its name as this one's alias.
   */
  private static boolean isAmbiguousAlready(
      Field field, Field other, Schema reader, Schema writer) {
    Field namesake = writer.getField(field.name());
    return namesake != null
        && namesake != other
        && namesake.aliases().contains(other.name())
        && reader.getField(other.name()) != null;
  }

  private static void compareSizes(int read, int written, List<Flaw> flaws) {
    if (read != written) {
      add(flaws, "", Code.TYPE_CHANGED, "%d bytes cannot be read as %d".formatted(written, read));
    }
  }

  private static void compareSymbols(Schema reader, Schema writer, List<Flaw> flaws) {
    Set<String> lacked = new TreeSet<>(writer.getEnumSymbols());
    lacked.removeIf(reader::hasEnumSymbol);
    if (!lacked.isEmpty() && !reader.hasEnumSymbol(reader.getEnumDefault())) {
      add(
          flaws,
          "",
          Code.SYMBOLS_MISSING,
          "the reader's enum lacks the symbols %s and has no default".formatted(lacked));
    }
  }

  private static String lacked(Schema type) {
    return type.getType() == Schema.Type.ENUM && type.getEnumDefault() != null
        ? "the writer has no such enum field, and an enum's default is not its field's default"
        : "the writer lacks this field and the reader gives it no default";
  }

  private static String mismatch(Schema reader, Schema writer) {
    return writer.getFullName() + " cannot be read as " + reader.getFullName();
  }

  private static void add(List<Flaw> flaws, String step, Code code, String cause) {
    flaws.add(new Flaw(step, code, cause, List.of()));
  }

  private static void add(List<Flaw> flaws, String step, List<Flaw> within) {
    if (!within.isEmpty()) {
      flaws.add(new Flaw(step, null, "", within));
    }
  }
}
