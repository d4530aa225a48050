package dev.carryover.enhancer;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Finds the class files around the one that is being enhanced, such as a record's builder. */
interface ClassSource {
  /** The class file with a name such as {@code com/shop/Order$Builder}, or null. */
  byte @Nullable [] find(String internalName) throws IOException;
}
