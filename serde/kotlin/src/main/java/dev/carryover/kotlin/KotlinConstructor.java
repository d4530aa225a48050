package dev.carryover.kotlin;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonCreator;
import dev.carryover.bind.Naming;
import dev.carryover.bind.classes.Access;
import dev.carryover.bind.classes.ClassFile;
import dev.carryover.bind.classes.Member;
import dev.carryover.bind.classes.Structure;
import dev.carryover.bind.classes.TypeUse;
import dev.carryover.support.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kotlin.jvm.internal.DefaultConstructorMarker;
import kotlin.metadata.Attributes;
import kotlin.metadata.KmConstructor;
import kotlin.metadata.KmValueParameter;
import kotlin.metadata.jvm.JvmExtensionsKt;
import org.jspecify.annotations.Nullable;

/**
 * Calls a constructor of a Kotlin class with the properties that its parameters are named after.
 *
 * <p>For default arguments, Kotlin compiles a second constructor. After the same parameters it
 * takes bit masks that say which of them to replace, and then a marker.
 */
final class KotlinConstructor {
  /**
   * A parameter.
   *
   * @param member null if no property has its name and type
   */
  private record Input(KmValueParameter source, TypeUse type, @Nullable Member member) {
    boolean hasDefault() {
      return Attributes.getDeclaresDefaultValue(source);
    }
  }

  /** The initial value of a member that is left out, since only the constructor can work it out. */
  private static final Object DEFAULT = new Object();

  private static final MethodHandle IS_DEFAULT =
      Handles.ownMethod(MethodHandles.lookup(), "isDefault");

  private final KotlinClass owner;
  private final Executable plain;
  private final List<Input> inputs = new ArrayList<>();

  private KotlinConstructor(KotlinClass owner, KmConstructor source, List<Member> members)
      throws NoSuchMethodException {
    this.owner = owner;
    this.plain = owner.find(requireNonNull(JvmExtensionsKt.getSignature(source)));
    for (KmValueParameter parameter : source.getValueParameters()) {
      TypeUse inJvm = TypeUse.of(plain.getParameters()[inputs.size()].getAnnotatedType());
      TypeUse type = KotlinTypes.of(parameter.getType(), owner, inJvm);
      Member member =
          members.stream()
              .filter(each -> each.name().equals(parameter.getName()) && fits(each.type(), type))
              .findFirst()
              .orElse(null);
      inputs.add(new Input(parameter, type, member));
    }
  }

  /**
   * Takes a {@code @JsonCreator}, the primary constructor or another, whichever first can be
   * called.
   */
  static Structure complete(KotlinClass owner, List<Member> members)
      throws ReflectiveOperationException {
    List<KotlinConstructor> all = new ArrayList<>();
    for (KmConstructor source :
        owner.metadata().getConstructors().stream()
            .sorted(Comparator.comparing(Attributes::isSecondary))
            .toList()) {
      all.add(new KotlinConstructor(owner, source, members));
    }
    return all.stream()
        .filter(KotlinConstructor::canBeCalled)
        .min(Comparator.comparing(each -> !each.plain.isAnnotationPresent(JsonCreator.class)))
        .orElseThrow(
            () ->
                owner.refusal(
                    "it needs a constructor whose parameters each have a default, or the name and type of a property"))
        .structure(members);
  }

  private static boolean fits(TypeUse member, TypeUse parameter) {
    Class<?> given = methodType(member.raw()).wrap().returnType();
    return methodType(parameter.raw()).wrap().returnType().isAssignableFrom(given)
        && member
            .all()
            .skip(1)
            .map(TypeUse::raw)
            .toList()
            .equals(parameter.all().skip(1).map(TypeUse::raw).toList());
  }

  /**
   * That of a local class may also take the variables that it uses, which the source does not list.
   */
  private boolean canBeCalled() {
    return inputs.stream().allMatch(input -> input.member != null || input.hasDefault())
        && Stream.of(plain.getParameterTypes())
                .filter(type -> type != DefaultConstructorMarker.class)
                .count()
            == inputs.size();
  }

  private Structure structure(List<Member> found) throws ReflectiveOperationException {
    List<Member> members = new ArrayList<>(found);
    List<Member> parameters = new ArrayList<>();
    List<Integer> leftOut = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      Member member = inputs.get(i).member;
      if (member != null) {
        Member annotated =
            member.with(member.type(), List.of(plain.getParameters()[i].getAnnotations()), null);
        Member.Initial initial = initial(i, annotated);
        if (initial != null && !initial.isConstant()) {
          leftOut.add(i);
        }
        Member complete = annotated.with(annotated.type(), List.of(), initial);
        members.set(members.indexOf(member), complete);
        parameters.add(complete);
      }
    }
    MethodHandle creator = call(i -> inputs.get(i).member == null);
    if (!leftOut.isEmpty()) {
      // A copy passes the members that are left out, and a reader passes DEFAULT for all of them.
      MethodHandle reading = call(i -> inputs.get(i).member == null || leftOut.contains(i));
      int first =
          (int) inputs.stream().limit(leftOut.get(0)).filter(input -> input.member != null).count();
      creator =
          MethodHandles.guardWithTest(
              MethodHandles.dropArguments(
                  IS_DEFAULT, 0, reading.type().parameterList().subList(0, first)),
              reading,
              creator.asType(reading.type()));
    }
    return new Structure(owner.type(), List.copyOf(members), creator, List.copyOf(parameters));
  }

  /**
   * A default such as {@code Instant.now()} is for new instances. A schema cannot state it, and a
   * record that lacks the field does not get it, unless the member is never written at all.
   */
  private Member.@Nullable Initial initial(int index, Member member)
      throws ReflectiveOperationException {
    Input input = inputs.get(index);
    if (!member.isPlace() && Naming.isLeftOut(owner.type(), member)) {
      if (!input.hasDefault() && !input.type.nullable()) {
        throw owner.refusal(
            member.name() + " is left out, so it needs a default or a nullable type");
      }
      return input.hasDefault() ? new Member.Initial(() -> DEFAULT, false) : null;
    }
    if (!input.hasDefault()) {
      return null;
    }
    Constructor<?> code = withDefaults();
    return ValueClasses.boxed(
        ClassFile.of(owner.type()).defaultArgument(code, index),
        input.type,
        code.getParameterTypes()[index]);
  }

  /**
   * Takes a value for each parameter that has a member, and ignores those that get their default.
   */
  private MethodHandle call(IntPredicate getsDefault) throws ReflectiveOperationException {
    int count = inputs.size();
    int[] masks = new int[maskCount()];
    IntStream.range(0, count)
        .filter(getsDefault)
        .forEach(i -> masks[i / Integer.SIZE] |= 1 << (i % Integer.SIZE));
    boolean usesDefaults = IntStream.of(masks).anyMatch(mask -> mask != 0);
    MethodHandle call = Access.call(usesDefaults ? withDefaults() : plain);
    if (usesDefaults) {
      call = MethodHandles.insertArguments(call, count, IntStream.of(masks).boxed().toArray());
    }
    // A constructor that takes a value class has the marker too.
    call =
        MethodHandles.insertArguments(
            call, count, new Object[call.type().parameterCount() - count]);
    for (int i = count - 1; i >= 0; i--) {
      Class<?> held = call.type().parameterType(i);
      if (getsDefault.test(i)) {
        call = MethodHandles.collectArguments(call, i, MethodHandles.zero(held));
        call =
            inputs.get(i).member == null
                ? call
                : MethodHandles.dropArguments(call, i, Object.class);
      } else {
        call =
            MethodHandles.filterArguments(call, i, ValueClasses.unboxing(inputs.get(i).type, held));
      }
    }
    return call;
  }

  private int maskCount() {
    return (inputs.size() + Integer.SIZE - 1) / Integer.SIZE;
  }

  private Constructor<?> withDefaults() throws NoSuchMethodException {
    List<Class<?>> types =
        new ArrayList<>(List.of(plain.getParameterTypes()).subList(0, inputs.size()));
    types.addAll(Collections.nCopies(maskCount(), int.class));
    types.add(DefaultConstructorMarker.class);
    return owner.type().getDeclaredConstructor(types.toArray(Class<?>[]::new));
  }

  @SuppressWarnings("UnusedMethod") // Called through a handle.
  private static boolean isDefault(Object value) {
    return value == DEFAULT;
  }
}
