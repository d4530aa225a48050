package dev.carryover.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Compiles the manual's Java, taken from the pages themselves, and follows its links.
 *
 * <p>A block that is a whole file is compiled as it is. The others replace the word {@code BLOCK},
 * in order, in the page's file under {@code resources/manual}, which has the imports and variables
 * that the page leaves out. This runs after packaging, since only a jar has a module name.
 */
class ManualIT {
  private static final Path SURROUNDINGS = Path.of("src/test/resources/manual");
  private static final String SLOT = "BLOCK";
  private static final Pattern WHOLE_FILE =
      Pattern.compile("(?s)module .*|package .*?public class (\\w+).*");
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir private Path folder;

  static List<Page> pages() throws IOException {
    return Page.all();
  }

  static Stream<Page> pagesWithJava() throws IOException {
    return Page.all().stream().filter(page -> !page.javaBlocks().isEmpty());
  }

  @ParameterizedTest
  @MethodSource("pagesWithJava")
  void javaCompiles(Page page) throws IOException {
    Path surroundings = SURROUNDINGS.resolve(page.toString().replace(".md", ".java"));
    String source = Files.exists(surroundings) ? Files.readString(surroundings) : "";
    List<String> files = new ArrayList<>();
    for (String block : page.javaBlocks()) {
      Matcher whole = WHOLE_FILE.matcher(block);
      if (whole.matches()) {
        files.add(write(whole.group(1) == null ? "module-info" : whole.group(1), block));
      } else {
        assertThat(source).as("%s needs a place for:%n%s%n", surroundings, block).contains(SLOT);
        source = source.replaceFirst(SLOT, Matcher.quoteReplacement(block));
      }
    }
    files.add(write("Page", source));

    compile(page, files);
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksResolve(Page page) {
    for (String link : page.links()) {
      String[] parts = link.split("#", 2);
      Path target = parts[0].isEmpty() ? page.file() : page.file().resolveSibling(parts[0]);
      assertThat(target).as("%s in %s", link, page).exists();
      if (parts.length == 2) {
        assertThat(new Page(target).anchors()).as("%s in %s", link, page).contains(parts[1]);
      }
    }
  }

  private String write(String name, String source) throws IOException {
    return Files.writeString(folder.resolve(name + ".java"), source).toString();
  }

  private void compile(Page page, List<String> files) {
    List<String> arguments = new ArrayList<>(files);
    arguments.addAll(List.of("-encoding", "UTF-8", "-proc:none", "-d", folder.toString()));
    arguments.addAll(List.of("-Xlint:deprecation,unchecked", "-Werror"));
    arguments.addAll(List.of("-cp", CLASS_PATH, "-p", ModulePathIT.PATH));
    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report, true);
    int status =
        ToolProvider.findFirst("javac")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(status).as("the Java in %s:%n%s", page, report).isZero();
  }
}
