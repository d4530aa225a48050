package dev.carryover.codegen;

import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A typed piece of generated code. Arguments are boxed, unboxed, widened and cast to fit, so the
 * compilers order calls, branches and loops and never see the operand stack.
 */
public class Expr {
  /** The type of an expression that throws, which fits wherever any type is wanted. */
  public static final class Never {
    private Never() {}
  }

  public static final Expr NOTHING = new Expr(void.class, code -> {});
  public static final Expr NULL = new Expr(Object.class, MethodCode::pushNull);

  private static final ClassValue<Map<String, Method>> METHODS =
      new ClassValue<>() {
        @Override
        protected Map<String, Method> computeValue(Class<?> owner) {
          Map<String, Method> methods = new HashMap<>();
          for (Class<?> c = owner; c != null && c != Object.class; c = c.getSuperclass()) {
            for (Method method : c.getDeclaredMethods()) {
              int receiver = Modifier.isStatic(method.getModifiers()) ? 0 : 1;
              if (!method.isBridge()) {
                methods.putIfAbsent(
                    method.getName() + (method.getParameterCount() + receiver), method);
              }
            }
          }
          return methods;
        }
      };

  public final Class<?> type;
  private final @Nullable Consumer<MethodCode> emitter;

  private Expr(Class<?> type, @Nullable Consumer<MethodCode> emitter) {
    this.type = type;
    this.emitter = emitter;
  }

  /** A parameter or local variable. One object may serve in many routines. */
  public static final class Var extends Expr {
    public Var(Class<?> type) {
      super(type, null);
    }

    public Expr set(Expr value) {
      return new Expr(void.class, code -> code.store(this, value.as(type)));
    }

    public Expr add(int amount) {
      return new Expr(void.class, code -> code.increment(this, amount));
    }
  }

  /** A method of the generated code. Its body is made on first use, so it may recurse. */
  public static final class Routine {
    final List<Var> parameters;
    private final Class<?> returns;
    private final String descriptor;
    private @Nullable Supplier<Expr> makeBody;
    private Expr body = NOTHING;

    public Routine(Class<?> returns, List<Var> parameters, Supplier<Expr> body) {
      this.returns = returns;
      this.parameters = parameters;
      this.makeBody = body;
      StringBuilder types = new StringBuilder("(");
      for (Var parameter : parameters) {
        types.append(parameter.type.descriptorString());
      }
      this.descriptor = types.append(')').append(returns.descriptorString()).toString();
    }

    public Expr call(Expr... arguments) {
      return new Expr(returns, code -> code.call(this, arguments));
    }

    String descriptor() {
      return descriptor;
    }

    /** It is made once, so that a busy codec's own class runs none of its compiler again. */
    Expr body() {
      if (makeBody != null) {
        body = makeBody.get().as(returns);
        makeBody = null;
      }
      return body;
    }
  }

  final void emit(MethodCode code) {
    if (emitter == null) {
      code.load((Var) this);
    } else {
      emitter.accept(code);
    }
  }

  public final Expr as(Class<?> wanted) {
    return wanted == type
        ? this
        : new Expr(
            wanted,
            code -> {
              emit(code);
              code.convert(type, wanted);
            });
  }

  /** This expression's value, after a step that has none. */
  final Expr andThen(Expr step) {
    return new Expr(
        type,
        code -> {
          emit(code);
          step.emit(code);
        });
  }

  /** Calls a method of this expression's type, which the name and the arity must tell apart. */
  public final Expr call(String name, Expr... arguments) {
    List<Expr> all = new ArrayList<>(List.of(this));
    all.addAll(List.of(arguments));
    return call(type, name, all.toArray(Expr[]::new));
  }

  /** Calls a static method, or an instance method on the first argument. */
  public static Expr call(Class<?> owner, String name, Expr... arguments) {
    Method method = METHODS.get(owner).get(name + arguments.length);
    if (method == null) {
      throw new IllegalArgumentException("No method " + owner.getName() + "." + name);
    }
    List<Class<?>> types = new ArrayList<>(List.of(method.getParameterTypes()));
    if (!Modifier.isStatic(method.getModifiers())) {
      types.add(0, owner);
    }
    return new Expr(
        method.getReturnType(),
        code -> {
          for (int i = 0; i < arguments.length; i++) {
            arguments[i].as(types.get(i)).emit(code);
          }
          code.call(owner, method);
        });
  }

  /** Calls a handle, which is how generated code reaches classes that it must not name. */
  public static Expr invoke(MethodHandle handle, List<? extends Expr> arguments) {
    return new Expr(
        handle.type().returnType(),
        code -> {
          code.push(handle, MethodHandle.class);
          for (int i = 0; i < arguments.size(); i++) {
            arguments.get(i).as(handle.type().parameterType(i)).emit(code);
          }
          code.invokeExact(handle.type());
        });
  }

  /** Calls a function, which the JIT inlines because it is a constant. */
  public static Expr apply(Function<Object, Object> function, Expr argument) {
    return constant(function, Function.class).call("apply", argument);
  }

  public static Expr constant(int value) {
    return new Expr(int.class, code -> code.push(value));
  }

  public static Expr constant(boolean value) {
    return new Expr(boolean.class, code -> code.push(value ? 1 : 0));
  }

  /** An object that the JIT treats as a constant, so that calls on it are inlined. */
  public static <T> Expr constant(@Nullable T value, Class<? super T> type) {
    return new Expr(type, value == null ? MethodCode::pushNull : code -> code.push(value, type));
  }

  /** The steps in order, with the value of the last. */
  public static Expr sequence(List<? extends Expr> steps) {
    if (steps.isEmpty()) {
      return NOTHING;
    }
    Expr last = steps.get(steps.size() - 1);
    return new Expr(
        last.type,
        code -> {
          steps.subList(0, steps.size() - 1).forEach(step -> step.as(void.class).emit(code));
          last.emit(code);
        });
  }

  public static Expr sequence(Expr... steps) {
    return sequence(Arrays.asList(steps));
  }

  /** A condition is a boolean, an int other than 0 or a reference other than null. */
  public static Expr when(Expr condition, Expr then, Expr otherwise) {
    Class<?> type = then.type == Never.class ? otherwise.type : then.type;
    return new Expr(type, code -> code.branch(condition, then.as(type), otherwise.as(type)));
  }

  /** The case with the given index, which must be in range. */
  public static Expr select(Expr index, List<Expr> cases, Class<?> type) {
    List<Expr> typed = cases.stream().map(each -> each.as(type)).toList();
    return cases.size() == 2
        ? when(index, typed.get(1), typed.get(0))
        : new Expr(type, code -> code.select(index, typed));
  }

  /** Steps that take one form in {@link SharedPieces}, and another in an {@link OwnClass}. */
  static Expr byTier(Supplier<Expr> shared, Supplier<Expr> own) {
    return new Expr(void.class, code -> (code.isShared() ? shared : own).get().emit(code));
  }

  /** Calls one of the routines with its own parameters. Only for {@link SharedPieces}. */
  static Expr callAt(Routine[] table, Var index) {
    return new Expr(void.class, code -> code.callAt(table, index));
  }

  public static Expr loop(Expr condition, Expr body) {
    return new Expr(void.class, code -> code.loop(condition, body.as(void.class)));
  }

  public static Expr raise(Expr exception) {
    return new Expr(Never.class, code -> code.raise(exception));
  }

  /** The body, with any unchecked exception replaced by what {@code translate} makes of it. */
  public static Expr guarded(Expr body, UnaryOperator<Expr> translate) {
    Var caught = new Var(RuntimeException.class);
    return new Expr(body.type, code -> code.guard(body, caught, translate.apply(caught)));
  }

  /**
   * The body, padded so that the JIT never inlines the method that holds it. Inlining stops 15
   * calls deep, and where that fell within a loop over characters, the person benchmark took twice
   * as long.
   */
  public static Expr compiledAlone(Expr body) {
    return sequence(new Expr(void.class, MethodCode::pad), body);
  }

  /** The body as a method of its own, over the same variables. */
  public static Expr outlined(List<Var> variables, Expr body) {
    return body.type == Never.class
        ? body
        : new Routine(body.type, variables, () -> body).call(variables.toArray(Expr[]::new));
  }
}
