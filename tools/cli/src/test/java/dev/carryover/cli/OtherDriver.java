package dev.carryover.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/** A driver that the tool's jar lacks: H2's, for URLs that begin with {@code jdbc:other:}. */
public final class OtherDriver extends org.h2.Driver {
  @Override
  public Connection connect(String url, Properties login) throws SQLException {
    return super.connect(url.replace("jdbc:other:", "jdbc:h2:"), login);
  }

  static Path packIn(Path folder) throws IOException {
    Path jar = folder.resolve("other.jar");
    String name = OtherDriver.class.getName();
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream code = OtherDriver.class.getResourceAsStream("OtherDriver.class")) {
      out.putNextEntry(new JarEntry(name.replace('.', '/') + ".class"));
      code.transferTo(out);
      out.putNextEntry(new JarEntry("META-INF/services/java.sql.Driver"));
      out.write(name.getBytes(UTF_8));
    }
    return jar;
  }
}
