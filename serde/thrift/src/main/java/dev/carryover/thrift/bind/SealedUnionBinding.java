package dev.carryover.thrift.bind;

import dev.carryover.Fallback;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.bind.JavaType;
import dev.carryover.bind.ObjectType;
import dev.carryover.bind.UnionType;
import dev.carryover.support.Fault;
import dev.carryover.thrift.bind.StructBinding.StructMember;
import dev.carryover.thrift.idl.IdlStruct;
import dev.carryover.thrift.idl.IdlStruct.Field;
import dev.carryover.thrift.idl.IdlStruct.Presence;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A sealed type as a union. Each alternative is a member whose id is the alternative's {@link Tag}.
 * A member that the sealed type lacks reads as its {@link Fallback}, whose place keeps it.
 */
final class SealedUnionBinding extends ClassStructBinding {
  private final UnionType sealed;
  private final List<StructBinding> alternatives = new ArrayList<>();
  private @Nullable ObjectStructBinding fallback;

  SealedUnionBinding(UnionType sealed) {
    super(sealed.valueClass(), "union", sealed.name());
    this.sealed = sealed;
    needsOneField = true;
  }

  @Override
  void link(Function<JavaType, ThriftCodec> codecs) {
    for (JavaType alternative : sealed.alternatives()) {
      if (!(alternative instanceof ObjectType object)) {
        throw new IllegalArgumentException(
            "%s permits %s, and a union's alternatives must be records or classes. Wrap it in one"
                .formatted(sealed.simpleName(), alternative.valueClass().getName()));
      }
      ObjectStructBinding binding = (ObjectStructBinding) codecs.apply(object);
      int id = object.tag().orElse(0);
      if (object.isFallback()) {
        fallback = binding;
      } else if (id < 1) {
        throw new IllegalArgumentException(
            "%s needs a @Tag with its id in the union %s, from 1"
                .formatted(object, sealed.simpleName()));
      } else {
        String name = object.simpleName();
        String member = Character.toLowerCase(name.charAt(0)) + name.substring(1);
        struct.add(new Field(id, member, binding.struct, Presence.UNSPECIFIED, null));
        alternatives.add(binding);
      }
    }
    setMembers(List.copyOf(alternatives));
  }

  @Override
  public @Nullable Class<?> classWithPlace() {
    return fallback == null ? null : fallback.type;
  }

  @Override
  protected boolean hasPlace() {
    return true;
  }

  @Override
  protected @Nullable UnknownFields placeOf(Object value) {
    return fallback != null && fallback.type.isInstance(value) ? fallback.placeOf(value) : null;
  }

  @Override
  public void requireType(Object value, @Nullable StructOrigin origin) {
    if (fallback == null || !fallback.type.isInstance(value)) {
      return;
    } else if (origin == null) {
      throw Fault.emptyFallback(fallback.struct.name);
    } else if (!(origin.binding instanceof SealedUnionBinding && origin.isOfType(this))) {
      throw new Fault(
          "%s stands for a %s that was not read as a member of the union %s, so it has no id there. Filter it out"
              .formatted(fallback.struct.name, origin.struct.name, struct.name));
    }
  }

  @Override
  public @Nullable Object[] values(Object value) {
    @Nullable Object[] values = new Object[alternatives.size()];
    int chosen = alternativeOf(value);
    if (chosen >= 0) {
      values[chosen] = value;
    }
    return values;
  }

  @Override
  protected @Nullable Object get(Object value, int member) {
    return alternativeOf(value) == member ? value : null;
  }

  private int alternativeOf(Object value) {
    int chosen = -1;
    for (int i = 0; i < alternatives.size(); i++) {
      Class<?> alternative = alternatives.get(i).type;
      // An alternative that is not final may be the superclass of another.
      if (alternative == value.getClass() || (chosen < 0 && alternative.isInstance(value))) {
        chosen = i;
      }
    }
    return chosen;
  }

  @Override
  protected Object create(@Nullable Object[] values, UnknownFields unknown) {
    for (StructMember member : members) {
      Object value = values[member.index()];
      if (value != null) {
        if (alternatives.get(member.index()).placeOf(value) instanceof StructOrigin own) {
          own.unionMember =
              unknown instanceof StructOrigin union
                  ? union.struct.nameOf(member.id())
                  : member.name();
        }
        return value;
      }
    }
    if (fallback == null) {
      throw new Fault(
          "the union's member is none that %s permits. Add it, or a @Fallback"
              .formatted(struct.name));
    }
    return fallback.create(new Object[1], unknown);
  }

  @Override
  protected @Nullable Object absent(StructMember member, IdlStruct written, StructReader reader) {
    return null;
  }
}
