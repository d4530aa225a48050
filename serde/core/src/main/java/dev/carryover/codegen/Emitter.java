package dev.carryover.codegen;

import dev.carryover.codegen.Expr.Var;
import dev.carryover.support.Fault;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.ClassTooLargeException;
import org.objectweb.asm.MethodTooLargeException;

/**
 * Turns an expression into a codec. It begins as {@link SharedPieces}, whose code all codecs have
 * in common, and gets its {@link OwnClass} if it turns out to be busy. That is a quarter faster,
 * but only for a few codecs at a time: the code of 200 does not stay in the processor's cache, and
 * then runs five times as slowly.
 *
 * <p>Nothing from a schema becomes code: names, defaults and handles arrive as fields.
 */
public final class Emitter {
  /** The system property that names a folder. Each codec then has its own class, copied there. */
  static final String DUMP = "carryover.dump.classes";

  /** About one for each field. A class for many more is slower than they are. */
  private static final int MAX_PIECES_OF_OWN_CLASS = 600;

  private Emitter() {}

  /**
   * An instance of the interface, whose only method runs {@code body} for the type with that name.
   *
   * @param lookup its package gets the classes, which can then call that package's own methods
   */
  public static <T> T implement(
      MethodHandles.Lookup lookup,
      Class<T> type,
      String typeName,
      List<Var> parameters,
      Expr body) {
    Supplier<Object> own =
        () -> generate(() -> new OwnClass(lookup, typeName).implement(type, parameters, body));
    if (System.getProperty(DUMP) != null) {
      return type.cast(own.get());
    }
    SharedPieces pieces = new SharedPieces(lookup);
    TieredCodec codec = (TieredCodec) generate(() -> pieces.implement(type, parameters, body));
    if (pieces.count() <= MAX_PIECES_OF_OWN_CLASS) {
      codec.whenBusy(own);
    }
    // Formats hand codecs to other threads without a lock, as if all their fields were final.
    VarHandle.storeStoreFence();
    return type.cast(codec);
  }

  private static Object generate(Supplier<Object> generation) {
    try {
      return generation.get();
    } catch (ClassTooLargeException | MethodTooLargeException e) {
      throw new Fault("the schema is too large to compile", e);
    }
  }
}
