package dev.carryover.enhancer;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** The class files in a jar. Its entries keep their order, times and kind of compression. */
record Jar(Path path) implements Input {
  private static final Pattern SIGNATURE = Pattern.compile("(?i)META-INF/[^/]+\\.SF");
  private static final byte[] ENTRY_START = {'P', 'K', 3, 4};

  @Override
  public Map<String, byte[]> readClasses() throws EnhancementException, IOException {
    Map<String, byte[]> classes = new TreeMap<>();
    try (ZipFile jar = new ZipFile(path.toFile())) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        if (entry.getName().endsWith(".class")) {
          classes.put(entry.getName(), read(jar, entry));
        }
      }
    } catch (ZipException e) {
      throw new EnhancementException(
          path.toString(), "it is neither a folder nor a whole jar (" + e.getMessage() + ")");
    }
    return classes;
  }

  @Override
  public void stage(Map<String, byte[]> changed, Replacements replacements)
      throws EnhancementException, IOException {
    try (ZipFile jar = new ZipFile(path.toFile())) {
      if (jar.stream().anyMatch(entry -> SIGNATURE.matcher(entry.getName()).matches())) {
        throw new EnhancementException(
            path.toString(),
            "it is signed, and a changed class would break the signature. Enhance it before"
                + " signing, or use the agent");
      }
      try (OutputStream file =
              new BufferedOutputStream(Files.newOutputStream(replacements.draftOf(path)));
          ZipOutputStream out = new ZipOutputStream(file)) {
        copyLaunchScript(file);
        out.setComment(jar.getComment());
        for (ZipEntry entry : Collections.list(jar.entries())) {
          byte[] enhanced = changed.get(entry.getName());
          ZipEntry copy = new ZipEntry(entry);
          if (enhanced != null) {
            copy.setCrc(checksum(enhanced));
            copy.setSize(enhanced.length);
          }
          copy.setCompressedSize(-1);
          out.putNextEntry(copy);
          out.write(enhanced != null ? enhanced : read(jar, entry));
        }
      }
    }
  }

  /** An executable jar may have a shell script in front of its first entry. */
  private void copyLaunchScript(OutputStream out) throws IOException {
    try (InputStream in = new BufferedInputStream(Files.newInputStream(path))) {
      while (true) {
        in.mark(ENTRY_START.length);
        byte[] next = in.readNBytes(ENTRY_START.length);
        if (next.length == 0 || Arrays.equals(next, ENTRY_START)) {
          return;
        }
        in.reset();
        out.write(in.read());
      }
    }
  }

  private static byte[] read(ZipFile jar, ZipEntry entry) throws IOException {
    try (InputStream in = jar.getInputStream(entry)) {
      byte[] bytes = in.readAllBytes();
      if (checksum(bytes) != entry.getCrc()) {
        throw new ZipException("wrong checksum for " + entry.getName());
      }
      return bytes;
    }
  }

  private static long checksum(byte[] bytes) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    return checksum.getValue();
  }
}
