package dev.carryover.cli.jdbc;

import dev.carryover.cli.console.Failure;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A read-only connection. Drivers quote URLs in their errors, so none of their exceptions is kept
 * as a cause, and their messages go through {@link #describe}.
 */
final class Database implements AutoCloseable {
  static final String USER = "CARRYOVER_JDBC_USER";
  static final String PASSWORD = "CARRYOVER_JDBC_PASSWORD";

  /**
   * As in {@code ?password=x}, {@code ;PWD={x}}, {@code //user:x@host} and {@code :user/x@host}.
   */
  private static final List<Pattern> SECRETS =
      Stream.of(
              "(?i)(?:password|pwd|secret|token)\\w*=([^&]+)",
              "(?i)(?:password|pwd|secret|token)\\w*=\\{?([^&;})]+)",
              "//[^:/@]*:(.+)@",
              ":\\w+/([^/].*)@")
          .map(Pattern::compile)
          .toList();

  /** PostgreSQL's driver logs a URL that it cannot parse. A logger that nobody holds is reset. */
  private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

  final Connection connection;
  private final List<String> secrets = new ArrayList<>();

  Database(String url, List<Path> jars, Function<String, @Nullable String> environment) {
    DRIVER_LOG.setLevel(java.util.logging.Level.OFF);
    Properties login = new Properties();
    Optional.ofNullable(environment.apply(USER)).ifPresent(user -> login.put("user", user));
    String password = environment.apply(PASSWORD);
    if (password != null) {
      login.put("password", password);
      secrets.add(password);
    }
    secrets.add(url);
    SECRETS.forEach(
        form -> form.matcher(url).results().forEach(found -> secrets.add(found.group(1))));
    secrets.removeIf(String::isEmpty);
    secrets.sort(Comparator.comparing(String::length).reversed());
    connection = connect(url, login, jars);
  }

  private Connection connect(String url, Properties login, List<Path> jars) {
    URL[] path = jars.stream().map(Database::locate).toArray(URL[]::new);
    var loader = new URLClassLoader(path, Database.class.getClassLoader());
    try {
      // DriverManager would ignore a driver from another class loader.
      for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
        Connection opened = driver.connect(url, login);
        if (opened != null) {
          return opened;
        }
      }
    } catch (SQLException | RuntimeException | ServiceConfigurationError e) {
      throw new Failure("Cannot connect to the database: " + describe(e));
    }
    throw new Failure("No JDBC driver takes the URL")
        .advising(
            "PostgreSQL's is jdbc:postgresql://HOST/DATABASE. For another database, give its driver with --driver JAR.");
  }

  private static URL locate(Path jar) {
    if (!Files.isRegularFile(jar)) {
      throw new Failure("There is no driver file " + jar);
    }
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** What a driver says, without the URL or any password. */
  String describe(Throwable failure) {
    String message = Failure.describe(failure);
    for (String secret : secrets) {
      message = message.replace(secret, "***");
    }
    return message;
  }

  /** A table as the database spells it. The schema is null in a database that has none. */
  record Table(@Nullable String schema, String name) {
    String fullName() {
      return schema == null ? name : schema + "." + name;
    }
  }

  /**
   * Looks the user's words up among the database's tables, so that they never become SQL. Letter
   * case counts only if several tables differ in nothing else.
   */
  Table find(String wanted) throws SQLException {
    String current = connection.getSchema();
    List<Table> exact = new ArrayList<>();
    List<Table> alike = new ArrayList<>();
    try (ResultSet all =
        connection.getMetaData().getTables(connection.getCatalog(), null, "%", null)) {
      while (all.next()) {
        var table = new Table(all.getString("TABLE_SCHEM"), all.getString("TABLE_NAME"));
        boolean isHere = current == null || current.equals(table.schema());
        List<String> names =
            isHere ? List.of(table.name(), table.fullName()) : List.of(table.fullName());
        if (names.contains(wanted)) {
          exact.add(table);
        } else if (names.stream().anyMatch(wanted::equalsIgnoreCase)) {
          alike.add(table);
        }
      }
    }
    List<Table> found = exact.isEmpty() ? alike : exact;
    if (found.isEmpty()) {
      throw new Failure("The database has no table \"%s\"".formatted(wanted))
          .advising(
              "Give its name without SQL's quotes, as SCHEMA.NAME if it is in another schema.");
    } else if (found.size() > 1) {
      throw new Failure(
          "\"%s\" may be any of the tables %s"
              .formatted(wanted, found.stream().map(Table::fullName).sorted().toList()));
    }
    return found.get(0);
  }

  boolean isPostgres() throws SQLException {
    return connection.getMetaData().getDatabaseProductName().equals("PostgreSQL");
  }

  /** The table's name in SQL. */
  String quoted(Table table) throws SQLException {
    return (table.schema() == null ? "" : quoted(table.schema()) + ".") + quoted(table.name());
  }

  String quoted(String name) throws SQLException {
    String quote = connection.getMetaData().getIdentifierQuoteString();
    if (quote.isBlank()) {
      throw new Failure("The database cannot quote a table's name");
    }
    return quote + name.replace(quote, quote + quote) + quote;
  }

  @Override
  public void close() {
    try (Connection closing = connection) {
      closing.rollback();
    } catch (SQLException nothingWasWritten) {
      // Whether the rows were sent does not depend on it.
    }
  }
}
