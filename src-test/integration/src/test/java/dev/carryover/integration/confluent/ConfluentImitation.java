package dev.carryover.integration.confluent;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A loopback server with the contexts and associations of Confluent Schema Registry 8.3.1. It
 * compares schemas as text, and checks no compatibility.
 */
final class ConfluentImitation implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** The default context is the empty string, and any other is like {@code :.staging:}. */
  private record Name(String context, String subject) {
    static Name of(String text, String otherwise) {
      int end = text.startsWith(":.") ? text.indexOf(':', 1) + 1 : 0;
      String context = end == 0 ? otherwise : text.substring(0, end);
      return new Name(context.equals(":.:") ? "" : context, text.substring(end));
    }
  }

  private record Version(Name name, int number, int id, ObjectNode content) {
    String guid() {
      return UUID.nameUUIDFromBytes(content.toString().getBytes(UTF_8)).toString();
    }

    ObjectNode schema() {
      return content.deepCopy().put("guid", guid());
    }

    ObjectNode json() {
      return schema()
          .put("subject", name.context() + name.subject())
          .put("version", number)
          .put("id", id);
    }
  }

  private record Association(String cluster, String topic, String subject) {}

  private final List<Version> versions = new ArrayList<>();
  private final List<Association> associations = new ArrayList<>();
  private final HttpServer server;
  private boolean namesSubjectOfId = true;
  private UnaryOperator<ObjectNode> normalizer = content -> content;

  ConfluentImitation() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext("/", this::handle);
    server.start();
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  /** Associates the subject with the values of the cluster's topic. */
  synchronized void associate(String cluster, String topic, String subject) {
    associations.add(new Association(cluster, topic, subject));
  }

  /** Older servers answer a request for an id without saying in which subject they found it. */
  synchronized void actAsOlderVersion() {
    namesSubjectOfId = false;
  }

  /** From now on, takes every schema that it is sent for this text. */
  synchronized void normalizeTo(String text) {
    normalizer = content -> content.put("schema", text);
  }

  private synchronized void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Optional<?> answer = answer(exchange);
      Object body = answer.isPresent() ? answer.get() : Map.of("error_code", 40403, "message", "-");
      exchange.sendResponseHeaders(answer.isPresent() ? 200 : 404, 0);
      exchange.getResponseBody().write(JSON.writeValueAsBytes(body));
    }
  }

  private Optional<?> answer(HttpExchange exchange) throws IOException {
    List<String> path = List.of(exchange.getRequestURI().getRawPath().substring(1).split("/"));
    String home = "";
    if (path.get(0).equals("contexts")) {
      home = ":" + path.get(1) + ":";
      path = path.subList(2, path.size());
    }
    String query = String.valueOf(exchange.getRequestURI().getQuery());
    return switch (path.get(0)) {
      case "associations" ->
          Optional.of(query.contains("=key") ? List.of() : associated(path.get(2), path.get(3)));
      case "schemas" -> {
        String subject = query.startsWith("subject=") ? query.split("[=&]", -1)[1] : "";
        yield path.get(1).equals("guids")
            ? byGuid(path.get(2), path.size() > 3)
            : byId(Integer.parseInt(path.get(2)), Name.of(subject, home), path.size() > 3);
      }
      case "subjects" -> {
        Name name = Name.of(URLDecoder.decode(path.get(1), UTF_8), home);
        if (exchange.getRequestMethod().equals("GET")) {
          yield path.size() > 3
              ? version(name, path.get(3))
              : Optional.of(in(name).map(Version::number).toList());
        }
        ObjectNode content =
            normalizer.apply((ObjectNode) JSON.readTree(exchange.getRequestBody()));
        yield path.size() > 2
            ? Optional.of(register(name, content).json())
            : search(name, version -> version.content().equals(content)).map(Version::json);
      }
      default -> Optional.of(Map.of("compatibilityLevel", "BACKWARD"));
    };
  }

  private List<?> associated(String cluster, String topic) {
    return associations.stream()
        .filter(each -> each.topic().equals(topic))
        .filter(each -> cluster.equals("-") || each.cluster().equals(cluster))
        .map(each -> Map.of("subject", each.subject()))
        .toList();
  }

  private Optional<?> byId(int id, Name asked, boolean listsVersions) {
    Optional<Version> found = search(asked, version -> version.id() == id);
    // A subject is only a hint in the default context, and a filter in any other.
    if (found.isEmpty() && (asked.subject().isEmpty() || asked.context().isEmpty())) {
      found = withId(asked.context(), id).findFirst();
    }
    return found.map(
        version -> {
          if (listsVersions) {
            return withId(version.name().context(), id).map(Version::json).toList();
          }
          return namesSubjectOfId && !asked.equals(new Name("", ""))
              ? version.json()
              : version.schema();
        });
  }

  private Optional<?> byGuid(String guid, boolean listsIds) {
    List<Version> all = versions.stream().filter(each -> each.guid().equals(guid)).toList();
    if (!listsIds) {
      return all.stream().findFirst().map(Version::schema);
    }
    return Optional.of(
        all.stream()
            .map(
                each ->
                    Map.of(
                        "context",
                        "." + each.name().context().replaceAll("[:.]", ""),
                        "id",
                        each.id()))
            .toList());
  }

  private Optional<JsonNode> version(Name name, String number) {
    return search(
            name,
            each ->
                each.number()
                    == (number.equals("latest") ? in(each.name()).count() : Long.parseLong(number)))
        .map(Version::json);
  }

  /** In the subject itself and then, for the default context, in its namesakes in the others. */
  private Optional<Version> search(Name name, Predicate<Version> wanted) {
    Stream<Version> namesakes =
        versions.stream()
            .filter(
                each -> name.context().isEmpty() && each.name().subject().equals(name.subject()));
    return Stream.concat(in(name), namesakes).filter(wanted).findFirst();
  }

  private Version register(Name name, ObjectNode content) {
    Predicate<Version> same = each -> each.content().equals(content);
    Optional<Version> known = in(name).filter(same).findFirst();
    if (known.isPresent()) {
      return known.get();
    }
    int next = inContext(name.context()).mapToInt(Version::id).max().orElse(0) + 1;
    int id = inContext(name.context()).filter(same).findFirst().map(Version::id).orElse(next);
    var added = new Version(name, (int) in(name).count() + 1, id, content);
    versions.add(added);
    return added;
  }

  private Stream<Version> in(Name name) {
    return versions.stream().filter(each -> each.name().equals(name));
  }

  private Stream<Version> inContext(String context) {
    return versions.stream().filter(each -> each.name().context().equals(context));
  }

  private Stream<Version> withId(String context, int id) {
    return inContext(context).filter(each -> each.id() == id);
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
