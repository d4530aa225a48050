package dev.carryover.generator;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Scalar;
import dev.carryover.schema.FieldView;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A type to write, in terms that Java and Kotlin share. Types hold each other, so it is filled in
 * late.
 */
final class SourceType {
  /** The JVM has 255 slots for parameters, and Kotlin's {@code copy} needs some for itself. */
  private static final int MAX_SLOTS = 240;

  enum Kind {
    RECORD,
    ENUM,
    SEALED
  }

  /** A constant of an enum, whose symbol is its name in the schema. */
  record Constant(String name, String symbol, @Nullable String doc, List<Marker> markers) {}

  /** A component of a record. */
  static final class Member {
    final String name;
    final FieldView field;
    final List<Marker> markers;
    TypeRef type;

    /** In the JSON that {@code @Default} takes. */
    @Nullable JsonNode byDefault;

    Member(String name, FieldView field, TypeRef type) {
      this.name = name;
      this.field = field;
      this.type = type;
      this.markers = Marker.pairing(field.number(), field.name(), name, field.aliases());
    }

    /** With the default among them. */
    List<Marker> allMarkers() {
      return Stream.concat(markers.stream(), Stream.ofNullable(byDefault).map(Defaults::marker))
          .toList();
    }

    private int slots() {
      return type instanceof TypeRef.Value value
              && (value.kind() == Scalar.LONG || value.kind() == Scalar.DOUBLE)
          ? 2
          : 1;
    }
  }

  final Kind kind;
  final String packageName;
  final String name;
  final @Nullable String doc;
  final List<Marker> markers = new ArrayList<>();
  final List<Member> members = new ArrayList<>();
  final List<Constant> constants = new ArrayList<>();
  final List<SourceType> interfaces = new ArrayList<>();
  final List<SourceType> permitted = new ArrayList<>();

  /** The name of a record's {@code UnknownFields}. */
  String place = "unknown";

  SourceType(Kind kind, String packageName, String name, @Nullable String doc) {
    this.kind = kind;
    this.packageName = packageName;
    this.name = name;
    this.doc = doc;
  }

  void permit(SourceType alternative) {
    permitted.add(alternative);
    alternative.interfaces.add(this);
  }

  /** Whether no constructor can take all its members. */
  boolean isWide() {
    return members.stream().mapToInt(Member::slots).sum() > MAX_SLOTS;
  }
}
