package dev.carryover.thrift.protocol;

import dev.carryover.support.DoesNotFitSchemaException;
import dev.carryover.support.Fault;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlType.Enumeration;

/** Fields and enum values pair by number. These are the signs that a number means two things. */
public final class IdClashes {
  private IdClashes() {}

  public static DoesNotFitSchemaException withField(int id, IdlStruct struct, String other) {
    return new DoesNotFitSchemaException(
        ("its id %d clashes with %s.%s. If they are one field, declare it in the type that you read"
                + " into; if not, leave it out or give it another id")
            .formatted(id, struct.name, other));
  }

  public static DoesNotFitSchemaException noPlaceIn(Enumeration target) {
    return new DoesNotFitSchemaException(
        "the schema's enum " + target.label() + " has no place for the value");
  }

  public static DoesNotFitSchemaException otherMeaningIn(Enumeration target) {
    return new DoesNotFitSchemaException(
        "the schema's enum " + target.label() + " has another name for the value's number");
  }

  public static Fault withCarried(int id, String member, String name) {
    return new Fault("its id %d clashes with the carried field %s".formatted(id, name)).in(member);
  }

  static DoesNotFitSchemaException nameTaken(IdlStruct target, Field namesake) {
    return new DoesNotFitSchemaException(
        ("its name clashes with the field of %s whose id is %d. If they are one field, give them"
                + " one id; if not, rename one or remove it with without(...)")
            .formatted(target.name, namesake.id()));
  }

  public static Fault withCarriedName(String member, Field carried) {
    return new Fault(
            ("its name clashes with the carried field %s, whose id is %d. If they are one field,"
                    + " give it that id; if not, rename it or use without(\"%1$s\")")
                .formatted(carried.name(), carried.id()))
        .in(member);
  }
}
