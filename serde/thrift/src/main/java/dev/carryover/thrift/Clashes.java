package dev.carryover.thrift;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.Shape.Member;
import dev.carryover.thrift.Struct.Field;
import dev.carryover.thrift.Type.Enumeration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Fields and enum values pair by number. These are the signs that a number means two things. */
final class Clashes {
  private Clashes() {}

  /** Whether the target has the member's name at another id, unlike the record that was read. */
  static boolean isMovedIn(Struct target, Field field, Member member, @Nullable Span span) {
    return !field.name().equals(member.name())
        && target.field(member.name()) != null
        && (span == null || !span.struct.nameOf(member.id()).equals(field.name()));
  }

  /** Consumers with generated code go by an enum's numbers, which only the merge keeps. */
  static void requireWritersNumbers(Shape shape, Span span) {
    for (Member member : shape.untagged) {
      Field written =
          span.counterpart(shape, member) == null ? null : span.struct.field(member.id());
      List<Type> theirs = written == null ? List.of() : Type.declaredIn(written.type());
      List<Type> ours = Type.declaredIn(member.codec().type());
      for (int i = 0; i < Math.min(theirs.size(), ours.size()); i++) {
        if (ours.get(i) instanceof Enumeration own
            && theirs.get(i) instanceof Enumeration other
            && !own.movedIn(other).isEmpty()) {
          throw otherMeaningIn(own).in(member.name());
        }
      }
    }
  }

  static boolean isNamesake(Field field, Field other) {
    return field.name().equals(other.name())
        || Merger.distinctName(field).equals(other.name())
        || Merger.distinctName(other).equals(field.name());
  }

  static DoesNotFitSchemaException withField(int id, Struct struct, String other) {
    return new DoesNotFitSchemaException(
        ("its id %d clashes with %s.%s. If they are one field, declare it in the type that you read"
                + " into; if not, leave it out or give it another id")
            .formatted(id, struct.name, other));
  }

  static DoesNotFitSchemaException noPlaceIn(Enumeration target) {
    return new DoesNotFitSchemaException(
        "the schema's enum " + target.label() + " has no place for the value");
  }

  static DoesNotFitSchemaException otherMeaningIn(Enumeration target) {
    return new DoesNotFitSchemaException(
        "the schema's enum " + target.label() + " has another name for the value's number");
  }

  static Fault withCarried(Member member, String name) {
    return new Fault("its id %d clashes with the carried field %s".formatted(member.id(), name))
        .in(member.name());
  }
}
