package dev.carryover.avro.write;

import static dev.carryover.avro.write.WriteCompiler.OUT;
import static dev.carryover.codegen.Expr.constant;
import static dev.carryover.codegen.Expr.sequence;

import dev.carryover.avro.bind.AvroShape;
import dev.carryover.avro.schema.FieldDefaults;
import dev.carryover.avro.schema.SchemaTypes;
import dev.carryover.avro.wire.AvroOutput;
import dev.carryover.codegen.Expr;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.apache.avro.Schema.Field;

/** The code that writes what a schema alone decides: a branch's index, a default or a refusal. */
final class WriteSteps {
  private WriteSteps() {}

  static Expr mismatch(Expr value, Schema wanted) {
    return Expr.raise(
        Expr.call(
            AvroOutput.class,
            "mismatch",
            value,
            constant(SchemaTypes.describe(wanted), String.class)));
  }

  static Expr misfit(String problem) {
    return Expr.raise(Expr.call(AvroBody.class, "misfit", constant(problem, String.class)));
  }

  static Expr index(Schema target, int index) {
    return target.isUnion() ? OUT.call("putSmall", constant(index)) : Expr.NOTHING;
  }

  /** The branch's index if the target is a union, then what {@code body} writes for the branch. */
  static Expr inBranch(AvroShape shape, Schema target, int index, Function<Schema, Expr> body) {
    return index < 0
        ? misfit(
            "%s cannot be written as %s"
                .formatted(SchemaTypes.describe(shape.schema()), SchemaTypes.describe(target)))
        : sequence(index(target, index), body.apply(SchemaTypes.branches(target).get(index)));
  }

  static Expr writeDefault(Field field, String hint) {
    byte[] bytes = FieldDefaults.bytes(field);
    return bytes == null
        ? misfit("the schema needs this field, which has neither a value nor a default" + hint)
        : OUT.call("putAll", constant(bytes, byte[].class));
  }

  /** A type of the application's may have the name of an unknown field's type by chance. */
  static String nameClash(Schema record) {
    return ". If two different types are both named %s, give yours another @SchemaName"
        .formatted(record.getFullName());
  }
}
