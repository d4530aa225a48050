package dev.carryover.cli.jdbc;

import dev.carryover.cli.console.Failure;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.records.Rows;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that name a table. */
@SuppressWarnings("NullAway.Init") // picocli sets the required options.
public final class TableOptions {
  @Option(
      names = "--jdbc",
      paramLabel = "URL",
      required = true,
      description =
          "Send a table of this database. The user and password may come from "
              + Database.USER
              + " and "
              + Database.PASSWORD
              + ".")
  String url;

  @Option(
      names = "--table",
      paramLabel = "NAME",
      required = true,
      description = "The table or view, as NAME or SCHEMA.NAME.")
  String table;

  @Option(
      names = "--driver",
      paramLabel = "JAR",
      description =
          "A JDBC driver, for a database other than PostgreSQL. Repeat it for several jars.")
  List<Path> drivers = new ArrayList<>();

  /** Counting the rows first takes a query of its own, and is only for a progress bar. */
  public Rows open(Terminal terminal) {
    Database database = new Database(url, drivers, terminal::variable);
    try {
      return new TableRows(database, table, terminal.errIsTerminal());
    } catch (SQLException e) {
      database.close();
      throw new Failure("Cannot read table \"%s\": %s".formatted(table, database.describe(e)));
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }
}
