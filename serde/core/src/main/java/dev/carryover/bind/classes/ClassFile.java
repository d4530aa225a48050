package dev.carryover.bind.classes;

import static java.lang.invoke.MethodType.methodType;

import dev.carryover.support.PerClass;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.TypePath;

/**
 * What a class file knows and reflection does not: the names of parameters, annotations such as
 * JetBrains' {@code @Nullable} that are not kept at run time, and constant initial values.
 */
public final class ClassFile {
  private static final PerClass<ClassFile> FILES = new PerClass<>(ClassFile::new);

  /** Where a class file has the low byte of its major version. */
  private static final int VERSION = 7;

  /** Lombok moves the initialiser of a {@code @Builder.Default} field to a method of this name. */
  static final String BUILDER_DEFAULT = "$default$";

  private final Class<?> type;
  private final Map<String, List<List<Integer>>> nullablePaths = new HashMap<>();
  private final Set<String> notNull = new HashSet<>();

  /** By the method's name and descriptor, then by the parameter's slot. */
  private final Map<String, Map<Integer, String>> variableNames = new HashMap<>();

  /** By the constructor's descriptor. */
  private final Map<String, ConstantStores> constructors = new HashMap<>();

  /** By the method's name. */
  private final Map<String, ConstantStores> builderDefaults = new HashMap<>();

  /** By the name of a method that takes nothing, the fields that it reads. */
  private final Map<String, Set<String>> fieldsRead = new HashMap<>();

  private ClassFile(Class<?> type) {
    this.type = type;
    visit(type, new Reader());
  }

  static void visit(Class<?> type, ClassVisitor visitor) {
    try (InputStream in =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      // A class that was made at run time has no file.
      if (in != null) {
        byte[] bytes = in.readAllBytes();
        // ASM refuses versions that are newer than itself, though it can read these parts of them.
        bytes[VERSION] = (byte) Math.min(bytes[VERSION], Opcodes.V17);
        new ClassReader(bytes).accept(visitor, ClassReader.SKIP_FRAMES);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static ClassFile of(Class<?> type) {
    return FILES.get(type);
  }

  /** For {@link TypeUse#nullableAt}. */
  List<List<Integer>> nullablePaths(Field field) {
    return nullablePaths.getOrDefault(field.getName(), List.of());
  }

  boolean isMarkedNotNull(Field field) {
    return notNull.contains(field.getName());
  }

  /** Null if the class was compiled without the names of variables. */
  @Nullable String parameterName(Executable method, int index) {
    String name = method instanceof Method ? method.getName() : "<init>";
    return variableNames.getOrDefault(name + descriptor(method), Map.of()).get(slot(method, index));
  }

  /** The constant that the field is declared with, as in {@code String currency = "EUR"}. */
  public Member.@Nullable Initial initialOf(Field field) {
    String name = field.getName();
    ConstantStores moved = builderDefaults.get(BUILDER_DEFAULT + name);
    if (moved != null) {
      return constantOf(moved.storedIn(ConstantStores.RESULT), field.getType());
    }
    // The compiler puts a field's initialiser in each constructor that does not call another.
    List<List<ConstantStores.Value>> firstStores =
        constructors.values().stream()
            .filter(constructor -> !constructor.callsAnother())
            .map(constructor -> constructor.storedIn(name).stream().limit(1).toList())
            .distinct()
            .toList();
    return firstStores.size() == 1 && !isOverwrittenInBlank(name)
        ? constantOf(firstStores.get(0), field.getType())
        : null;
  }

  /** Whether the method is a getter of that field, whatever it is called. */
  static boolean isGetterOf(Method method, Field field) {
    return method.getParameterCount() == 0
        && method.getReturnType() == field.getType()
        && Set.of(field.getName())
            .equals(of(method.getDeclaringClass()).fieldsRead.get(method.getName()));
  }

  /** Whether any constructor of this class gives the field a value. */
  public boolean assigns(Field field) {
    return constructors.values().stream()
        .anyMatch(code -> !code.storedIn(field.getName()).isEmpty());
  }

  /** Whether the constructor without parameters may leave another value than the initialiser's. */
  private boolean isOverwrittenInBlank(String field) {
    ConstantStores blank = constructors.get("()V");
    return blank != null
        && (blank.callsAnother() ? constructors.values() : List.of(blank))
            .stream().anyMatch(code -> code.storedIn(field).size() > (code.callsAnother() ? 0 : 1));
  }

  private Member.@Nullable Initial constantOf(List<ConstantStores.Value> stores, Class<?> wanted) {
    return stores.size() == 1 ? stores.get(0).as(wanted, type.getClassLoader()) : null;
  }

  /** The constant that a constructor puts in place of a parameter, as Kotlin does for a default. */
  public Member.@Nullable Initial defaultArgument(Constructor<?> constructor, int index) {
    ConstantStores code = constructors.get(descriptor(constructor));
    return code == null
        ? null
        : constantOf(
            code.storedIn(slot(constructor, index)), constructor.getParameterTypes()[index]);
  }

  private static String descriptor(Executable method) {
    Class<?> result = method instanceof Method named ? named.getReturnType() : void.class;
    return methodType(result, method.getParameterTypes()).toMethodDescriptorString();
  }

  private static int slot(Executable method, int index) {
    return (Modifier.isStatic(method.getModifiers()) ? 0 : 1)
        + Stream.of(method.getParameterTypes())
            .limit(index)
            .mapToInt(each -> each == long.class || each == double.class ? 2 : 1)
            .sum();
  }

  private void noteAnnotation(String field, String descriptor, @Nullable TypePath steps) {
    String simpleName = descriptor.replaceAll("^L(.*[/$])?|;$", "");
    List<Integer> path = new ArrayList<>();
    for (int i = 0; steps != null && i < steps.getLength(); i++) {
      if (steps.getStep(i) == TypePath.TYPE_ARGUMENT
          || steps.getStep(i) == TypePath.ARRAY_ELEMENT) {
        path.add(steps.getStepArgument(i));
      }
    }
    if (Nullness.isNullable(simpleName)) {
      nullablePaths.computeIfAbsent(field, any -> new ArrayList<>()).add(path);
    } else if (Nullness.isNotNull(simpleName) && path.isEmpty()) {
      notNull.add(field);
    }
  }

  private final class Reader extends ClassVisitor {
    Reader() {
      super(Opcodes.ASM9);
    }

    @Override
    public FieldVisitor visitField(
        int access, String name, String descriptor, String signature, Object value) {
      return new FieldVisitor(api) {
        @Override
        public @Nullable AnnotationVisitor visitAnnotation(String annotation, boolean visible) {
          return visitTypeAnnotation(0, null, annotation, visible);
        }

        @Override
        public @Nullable AnnotationVisitor visitTypeAnnotation(
            int target, @Nullable TypePath path, String annotation, boolean visible) {
          noteAnnotation(name, annotation, path);
          return null;
        }
      };
    }

    @Override
    public @Nullable MethodVisitor visitMethod(
        int access, String name, String descriptor, String signature, String[] exceptions) {
      ConstantStores stores = null;
      if (name.equals("<init>")) {
        stores = new ConstantStores(type.getName().replace('.', '/'));
        constructors.put(descriptor, stores);
      } else if (name.startsWith(BUILDER_DEFAULT)) {
        stores = new ConstantStores(type.getName().replace('.', '/'));
        builderDefaults.put(name, stores);
      } else if ((access & Opcodes.ACC_STATIC) == 0) {
        return descriptor.startsWith("()") ? notingFieldsRead(name) : null;
      }
      Map<Integer, String> names = new HashMap<>();
      variableNames.put(name + descriptor, names);
      return new MethodVisitor(api, stores) {
        @Override
        public void visitLocalVariable(
            String variable, String type, String signature, Label start, Label end, int slot) {
          names.putIfAbsent(slot, variable);
        }
      };
    }

    /** A method that calls another computes its result, and is no mere getter. */
    private MethodVisitor notingFieldsRead(String method) {
      Set<String> fields = new HashSet<>();
      fieldsRead.put(method, fields);
      return new MethodVisitor(api) {
        @Override
        public void visitFieldInsn(int opcode, String owner, String field, String descriptor) {
          fields.add(field);
        }

        @Override
        public void visitMethodInsn(
            int opcode, String owner, String name, String descriptor, boolean isInterface) {
          fieldsRead.remove(method);
        }
      };
    }
  }
}
