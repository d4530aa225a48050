package dev.carryover.thrift.bind;

import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A binding with one version of its struct: a writer's, or the output's. */
final class StructPairing {
  /** Wider structs have no code generated for them, since a class has room for only so much. */
  private static final int MAX_COMPILED = 1000;

  /** The members that may need more than reading did: a default, a check or a snapshot. */
  final StructMember[] toFinish;

  private final StructBinding binding;
  private final IdlStruct struct;

  // Made on first use. A race only makes two.
  private StructCompiler.@Nullable FieldsInOrder reader;
  private StructCompiler.@Nullable FreshWriter writer;

  StructPairing(StructBinding binding, IdlStruct struct) {
    this.binding = binding;
    this.struct = struct;
    this.toFinish =
        Arrays.stream(binding.inIdOrder).filter(this::needsFinishing).toArray(StructMember[]::new);
  }

  private boolean needsFinishing(StructMember member) {
    Field field = struct.field(member.id());
    boolean staysNull = binding.fillsItself() || (field != null && binding.isNullIfAbsent(member));
    return !staysNull
        || binding.struct.isUnion
        || (field != null && field.isRequired())
        || binding.needs(member)
        || member.snapshot().isOfContainer()
        || member.codec() instanceof ThriftEnumCodec;
  }

  StructCompiler.FieldsInOrder reader() {
    StructCompiler.FieldsInOrder known = reader;
    if (known == null) {
      known =
          compiled() == null ? (in, values, origin) -> {} : StructCompiler.reader(binding, struct);
      reader = known;
    }
    return known;
  }

  StructCompiler.FreshWriter writer() {
    StructCompiler.FreshWriter known = writer;
    if (known == null) {
      CompiledStructBinding compiled = compiled();
      known =
          compiled == null || !hasSameFields()
              ? (structs, out, value) -> false
              : StructCompiler.writer(compiled, struct);
      writer = known;
    }
    return known;
  }

  /** A union has one field, so that going through them all gains nothing. */
  private @Nullable CompiledStructBinding compiled() {
    boolean suits =
        !struct.isUnion && !binding.struct.isUnion && struct.fields.size() <= MAX_COMPILED;
    return suits && binding instanceof CompiledStructBinding compiled ? compiled : null;
  }

  /** Whether each member has its field under its own name, and no other field is required. */
  private boolean hasSameFields() {
    return struct.required.stream().allMatch(field -> binding.member(field.id()) != null)
        && binding.members.stream()
            .allMatch(
                member ->
                    struct.field(member.id()) != null
                        && member.name().equals(struct.nameOf(member.id())));
  }
}
