package dev.carryover.codegen;

import static java.util.Objects.requireNonNull;
import static org.objectweb.asm.Opcodes.AALOAD;
import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ALOAD;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.PUTFIELD;
import static org.objectweb.asm.Opcodes.RETURN;
import static org.objectweb.asm.Opcodes.V17;

import dev.carryover.codegen.Expr.Routine;
import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Shared;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Type;

/**
 * A codec as a graph of small objects, one for each routine, whose fields hold that routine's
 * constants and the pieces that it calls. Routines that differ only in those come out as the same
 * bytecode, and so share a class: all optional text fields of all schemas are read by one.
 */
final class SharedPieces {
  /** An instance of each class, by its bytecode. */
  private static final Shared<Piece> BLANKS = new Shared<>();

  /** For each compiler and descriptor, the class that declares such a method {@code run}. */
  private static final ClassValue<Map<String, Class<?>>> PARENTS =
      new ClassValue<>() {
        @Override
        protected Map<String, Class<?>> computeValue(Class<?> compiler) {
          return new HashMap<>();
        }
      };

  private final MethodHandles.Lookup lookup;
  private final IdentityHashMap<Routine, Integer> indexes = new IdentityHashMap<>();
  private final List<Routine> routines = new ArrayList<>();

  SharedPieces(MethodHandles.Lookup lookup) {
    this.lookup = lookup;
  }

  int count() {
    return routines.size();
  }

  Piece implement(Class<?> type, List<Var> parameters, Expr body) {
    Method entry = type.getMethods()[0];
    Var self = new Var(TieredCodec.class);
    Routine whole = new Routine(entry.getReturnType(), parameters, () -> body);
    PieceCode root = new PieceCode(TieredCodec.class, Type.getInternalName(type));
    root.write(
        entry.getName(),
        Type.getMethodDescriptor(entry),
        self,
        parameters,
        TieredCodec.entry(self, entry, whole));
    List<Piece> pieces = new ArrayList<>();
    List<List<Object>> values = new ArrayList<>();
    // Writing a routine may add others.
    for (int i = 0; i < routines.size(); i++) {
      Routine routine = routines.get(i);
      PieceCode code = new PieceCode(parentOf(routine));
      code.write("run", routine.descriptor(), self, routine.parameters, routine.body());
      pieces.add(code.instantiate());
      values.add(code.values);
    }
    for (int i = 0; i < pieces.size(); i++) {
      link(pieces.get(i), values.get(i), pieces);
    }
    return link(root.instantiate(), root.values, pieces);
  }

  private Piece link(Piece piece, List<Object> values, List<Piece> pieces) {
    Object[] linked = values.toArray();
    for (int i = 0; i < linked.length; i++) {
      if (linked[i] instanceof Routine routine) {
        linked[i] = pieces.get(indexOf(routine));
      } else if (linked[i] instanceof Routine[] table) {
        Object[] each = (Object[]) Array.newInstance(parentOf(table[0]), table.length);
        for (int j = 0; j < each.length; j++) {
          each[j] = pieces.get(indexOf(table[j]));
        }
        linked[i] = each;
      }
    }
    piece.link(linked);
    return piece;
  }

  private int indexOf(Routine routine) {
    if (indexes.putIfAbsent(routine, routines.size()) == null) {
      routines.add(routine);
    }
    return requireNonNull(indexes.get(routine));
  }

  private Class<?> parentOf(Routine routine) {
    Map<String, Class<?>> parents = PARENTS.get(lookup.lookupClass());
    synchronized (parents) {
      return parents.computeIfAbsent(
          routine.descriptor(), descriptor -> defineParent(descriptor, parents.size()));
    }
  }

  private Class<?> defineParent(String descriptor, int number) {
    String name = Type.getInternalName(lookup.lookupClass()) + "$Routine" + number;
    ClassWriter writer = new ClassWriter(0);
    writer.visit(V17, ACC_ABSTRACT, name, null, Type.getInternalName(Piece.class), null);
    ClassCode.writeConstructor(writer, Piece.class);
    writer.visitMethod(ACC_PUBLIC | ACC_ABSTRACT, "run", descriptor, null, null);
    try {
      return lookup.defineClass(writer.toByteArray());
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("Cannot load a generated codec", e);
    }
  }

  /** The class of one piece, and the values of its fields. */
  final class PieceCode extends ClassCode {
    // Most classes exist already, so frames are left until one turns out to be new.
    private final ClassWriter writer = new ClassWriter(0);
    private final MethodVisitor link;
    private final List<Object> values = new ArrayList<>();

    private PieceCode(Class<?> parent, String... interfaces) {
      super(SharedPieces.this.lookup, "Piece");
      writer.visit(
          V17, ACC_PUBLIC | ACC_FINAL, name, null, Type.getInternalName(parent), interfaces);
      writeConstructor(writer, parent);
      link = writer.visitMethod(ACC_PUBLIC, "link", "([Ljava/lang/Object;)V", null, null);
    }

    private void write(
        String method, String descriptor, Var self, List<Var> parameters, Expr body) {
      MethodVisitor code = writer.visitMethod(ACC_PUBLIC, method, descriptor, null, null);
      MethodCode.write(this, code, self, parameters, body);
      link.visitInsn(RETURN);
      link.visitMaxs(0, 0);
    }

    private Piece instantiate() {
      byte[] bytes = writer.toByteArray();
      List<?> key = List.of(Shared.same(lookup.lookupClass()), ByteBuffer.wrap(bytes));
      Piece blank = BLANKS.find(key);
      if (blank == null) {
        ClassWriter framed = computingFrames();
        new ClassReader(bytes).accept(framed, 0);
        blank = (Piece) load(framed.toByteArray(), new Object[0]);
        BLANKS.put(key, blank);
      }
      return blank.copy();
    }

    @Override
    void push(MethodVisitor code, int value) {
      push(code, value, int.class);
    }

    @Override
    void push(MethodVisitor code, Object value, Class<?> type) {
      String field = "c" + values.size();
      String descriptor = Type.getDescriptor(type);
      writer.visitField(ACC_PRIVATE, field, descriptor, null, null);
      link.visitVarInsn(ALOAD, 0);
      link.visitVarInsn(ALOAD, 1);
      MethodCode.push(link, values.size());
      link.visitInsn(AALOAD);
      MethodCode.convert(link, Object.class, type);
      link.visitFieldInsn(PUTFIELD, name, field, descriptor);
      values.add(value);
      code.visitVarInsn(ALOAD, 0);
      code.visitFieldInsn(GETFIELD, name, field, descriptor);
    }

    @Override
    void beginCall(MethodVisitor code, Routine routine) {
      indexOf(routine);
      push(code, routine, parentOf(routine));
    }

    /** Pushes an array of the pieces for these routines, which have one descriptor. */
    void pushTable(MethodVisitor code, Routine[] table) {
      for (Routine routine : table) {
        indexOf(routine);
      }
      push(code, table, parentOf(table[0]).arrayType());
    }

    @Override
    void call(MethodVisitor code, Routine routine) {
      String parent = Type.getInternalName(parentOf(routine));
      code.visitMethodInsn(INVOKEVIRTUAL, parent, "run", routine.descriptor(), false);
    }
  }
}
