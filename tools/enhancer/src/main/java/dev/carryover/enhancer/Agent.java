package dev.carryover.enhancer;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import org.jspecify.annotations.Nullable;

/** Enhances classes as they load: {@code java -javaagent:carryover-agent.jar}. */
public final class Agent {
  private Agent() {}

  /** Called by the JVM. */
  public static void premain(@Nullable String options, Instrumentation instrumentation) {
    instrumentation.addTransformer(new OnLoad());
  }

  private static final class OnLoad implements ClassFileTransformer {
    @Override
    public byte @Nullable [] transform(
        @Nullable ClassLoader loader,
        @Nullable String name,
        @Nullable Class<?> redefined,
        @Nullable ProtectionDomain domain,
        byte[] classFile) {
      if (loader == null || name == null || name.startsWith("dev/carryover/enhancer/")) {
        return null;
      }
      // The JVM would swallow an exception. A class left without a place fails its serde's start.
      try {
        return Transformer.enhance(name, classFile, other -> read(loader, other)).bytes();
      } catch (EnhancementException e) {
        System.err.println("carryover-agent: " + e.getMessage());
      } catch (IOException e) {
        System.err.println("carryover-agent: Cannot enhance " + name + ": " + e);
      }
      return null;
    }

    private static byte @Nullable [] read(ClassLoader loader, String name) throws IOException {
      try (InputStream in = loader.getResourceAsStream(name + ".class")) {
        return in == null ? null : in.readAllBytes();
      }
    }
  }
}
