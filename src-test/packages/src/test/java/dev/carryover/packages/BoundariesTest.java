package dev.carryover.packages;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.kafka.common.annotation.InterfaceAudience;
import org.junit.jupiter.api.Test;

class BoundariesTest {
  /** Outside its tests, a module may depend only on those of earlier rows. */
  private static final List<List<Pom>> LAYERS =
      List.of(
          poms("registry-client", "tools/enhancer"),
          poms("serde/core"),
          poms(
              "serde/avro",
              "serde/protobuf",
              "serde/json",
              "serde/thrift",
              "serde/kotlin",
              "serde/streams",
              "serde/testkit"),
          poms(
              "streams-examples", "tools/registry-server", "tools/local-broker", "tools/generator"),
          poms("tools/cli"),
          poms("tools/maven-plugin", "tools/gradle-plugin"));

  /** Each of core's packages may use only the earlier ones. */
  private static final List<String> CORE =
      Stream.of("support", "codegen", "bind.classes", "bind", "schema", "spi", "carry", "internal")
          .map(name -> "dev.carryover." + name)
          .toList();

  private static final List<Pom> ALL = LAYERS.stream().flatMap(List::stream).toList();
  private static final List<Pom> LIBRARIES =
      LAYERS.stream().limit(3).flatMap(List::stream).toList();
  private static final Pom ROOT = new Pom(".");
  private static final Pom BOM = new Pom("serde/bom");

  @Test
  void everyModuleHasALayer() {
    assertThat(
            ROOT.select(
                "/project/modules/module[not(starts-with(., 'src-test/') or . = 'serde/bom')]"))
        .containsExactlyInAnyOrderElementsOf(ALL.stream().map(Pom::folder).toList());
  }

  @Test
  void dependenciesPointOneWay() {
    List<String> earlier = new ArrayList<>();
    for (List<Pom> layer : LAYERS) {
      for (Pom pom : layer) {
        assertThat(pom.dependencies("groupId = 'dev.carryover' and not(scope = 'test')"))
            .as("what %s depends on", pom.folder())
            .isSubsetOf(earlier);
      }
      layer.forEach(pom -> earlier.add(pom.artifact()));
    }
  }

  @Test
  void noPackageIsSplitBetweenJars() throws IOException {
    Map<Path, Set<String>> owners = new TreeMap<>();
    for (Pom pom : ALL) {
      Path sources = pom.resolve("src/main/java");
      try (Stream<Path> files = Files.walk(sources)) {
        files
            .filter(Files::isRegularFile)
            .map(file -> sources.relativize(file.getParent()))
            .forEach(name -> owners.computeIfAbsent(name, k -> new TreeSet<>()).add(pom.folder()));
      }
    }
    assertThat(owners.entrySet()).isNotEmpty().allMatch(entry -> entry.getValue().size() == 1);
  }

  @Test
  void librariesUseOnlyWhatKafkaMarksAsPublic() throws ClassNotFoundException {
    List<Class<?>> used = new ArrayList<>();
    for (String name : kafkaClassesInLibraries()) {
      used.add(Class.forName(name, false, getClass().getClassLoader()));
    }
    assertThat(used)
        .isNotEmpty()
        .filteredOn(type -> !type.isAnnotationPresent(InterfaceAudience.Public.class))
        .isEmpty();
  }

  @Test
  void librariesLeaveKafkasVersionToTheirUser() {
    String forced =
        "groupId = 'org.apache.kafka' and not(scope = 'provided' or scope = 'test' or optional = 'true')";
    assertThat(ROOT.dependencies(forced)).isEmpty();
    assertThat(LIBRARIES).allSatisfy(pom -> assertThat(pom.dependencies(forced)).isEmpty());
    assertThat(BOM.select("/project/parent")).isEmpty();
  }

  @Test
  void theBomListsEveryLibraryAtThisVersion() {
    assertThat(BOM.select("/project/version")).isEqualTo(ROOT.select("/project/version"));
    assertThat(BOM.select("//dependency[artifactId = 'jackson-databind']/version"))
        .hasSize(1)
        .isEqualTo(ROOT.select("//dependency[artifactId = 'jackson-bom']/version"));
    assertThat(BOM.select("//dependency[groupId = 'dev.carryover']/artifactId"))
        .containsAll(LIBRARIES.stream().map(Pom::artifact).toList());
  }

  @Test
  void packagesPointOneWay() {
    Map<String, Set<String>> uses = new TreeMap<>();
    Pattern.compile("(dev\\.carryover\\S*) +-> +(dev\\.carryover\\S*)")
        .matcher(jdeps("-verbose:package"))
        .results()
        // Everything uses an API's types, and an API hands its work to what lies behind it.
        .filter(edge -> !edge.group(1).matches("dev\\.carryover(\\.registry)?"))
        .forEach(
            edge -> uses.computeIfAbsent(edge.group(1), k -> new TreeSet<>()).add(edge.group(2)));

    assertThat(CORE)
        .allSatisfy(
            name ->
                assertThat(uses.get(name))
                    .as("what %s uses", name)
                    .noneMatch(used -> CORE.indexOf(used) > CORE.indexOf(name)));
    // Taking away each package that uses none of the others leaves only those in a cycle.
    while (uses.values().removeIf(used -> Collections.disjoint(used, uses.keySet()))) {
      // Again, until nothing more goes.
    }
    assertThat(uses).as("packages in or above a cycle").isEmpty();
  }

  /** Top-level classes, from the bytecode, which also has those that no import names. */
  private static List<String> kafkaClassesInLibraries() {
    return Pattern.compile("org\\.apache\\.kafka\\.[\\w.]+")
        .matcher(jdeps("-verbose:class"))
        .results()
        .map(MatchResult::group)
        .distinct()
        .toList();
  }

  private static String jdeps(String detail) {
    List<String> arguments = new ArrayList<>(List.of(detail));
    LIBRARIES.forEach(pom -> arguments.add(pom.resolve("target/classes").toString()));
    StringWriter report = new StringWriter();
    PrintWriter out = new PrintWriter(report, true);
    int status =
        ToolProvider.findFirst("jdeps")
            .orElseThrow()
            .run(out, out, arguments.toArray(String[]::new));
    assertThat(status).as(report::toString).isZero();
    return report.toString();
  }

  private static List<Pom> poms(String... folders) {
    return Stream.of(folders).map(Pom::new).toList();
  }
}
