package dev.carryover.cli.jdbc;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.FormatTool;
import dev.carryover.cli.records.Rows;
import dev.carryover.cli.schema.LoadedSchema;
import dev.carryover.registry.SchemaText;
import dev.carryover.schema.TypeView.ScalarView;
import dev.carryover.support.Fault;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of one query for a whole table, fetched a few at a time. */
final class TableRows implements Rows {
  private static final int FIRST_FETCH = 8;
  private static final int MAX_FETCH = 1_000;
  private static final int SHORT_COLUMN = 256;
  private static final int CHARACTERS_PER_FETCH = 4 << 20;

  private final Database database;
  private final ResultSet rows;
  private final List<TableColumn> columns = new ArrayList<>();
  private final LoadedSchema schema;
  private final long total;
  private final int mostRows;
  private long number;
  private long largestRow = 1;

  TableRows(Database database, String name, boolean counts) throws SQLException {
    this.database = database;
    database.connection.setReadOnly(true);
    // Outside a transaction, PostgreSQL's driver reads the whole result into memory.
    database.connection.setAutoCommit(false);
    Database.Table table = database.find(name);
    String from = " FROM " + database.quoted(table);
    Statement statement = database.connection.createStatement();
    statement.setEscapeProcessing(false);
    total = counts ? count(statement.executeQuery("SELECT COUNT(*)" + from)) : 0;
    mostRows = database.isPostgres() ? rowsThatFit(statement, from) : MAX_FETCH;
    statement.setFetchSize(Math.min(FIRST_FETCH, mostRows));
    rows = statement.executeQuery("SELECT *" + from);
    Map<String, ScalarView> fields = new LinkedHashMap<>();
    for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
      TableColumn column = TableColumn.of(rows.getMetaData(), i);
      if (fields.put(column.field(), column.type()) != null) {
        throw new Failure("Two columns would both be the field " + column.field())
            .advising("Send a view that renames one.");
      }
      columns.add(column);
    }
    SchemaText text =
        FormatTool.ALL.stream()
            .flatMap(
                tool ->
                    Stream.ofNullable(
                        tool.tableSchema(TableColumn.identifier(table.name()), fields)))
            .findFirst()
            .orElseThrow();
    schema = new LoadedSchema("the schema of table " + table.fullName(), text, Map.of(), null);
  }

  /**
   * PostgreSQL's driver holds a whole fetch in memory, and the largest rows may all be in one. So
   * this is how many of them fit a small part of the heap.
   */
  private int rowsThatFit(Statement statement, String from) throws SQLException {
    List<String> sizes = new ArrayList<>();
    ResultSetMetaData all = statement.executeQuery("SELECT *" + from + " LIMIT 0").getMetaData();
    for (int i = 1; i <= all.getColumnCount(); i++) {
      if (all.getColumnDisplaySize(i) > SHORT_COLUMN) {
        String column = database.quoted(all.getColumnLabel(i));
        sizes.add("coalesce(octet_length(%s::text)::bigint, 0)".formatted(column));
      }
    }
    if (sizes.isEmpty()) {
      return MAX_FETCH;
    }
    ResultSet largest =
        statement.executeQuery(
            "SELECT " + String.join(" + ", sizes) + from + " ORDER BY 1 DESC LIMIT " + MAX_FETCH);
    long room = Runtime.getRuntime().maxMemory() / 16;
    for (int fit = 0; largest.next(); fit++) {
      room -= largest.getLong(1);
      if (room < 0) {
        return Math.max(1, fit);
      }
    }
    return MAX_FETCH;
  }

  private static long count(ResultSet result) throws SQLException {
    return result.next() ? result.getLong(1) : 0;
  }

  @Override
  public LoadedSchema schema() {
    return schema;
  }

  @Override
  public @Nullable JsonNode next() {
    number++;
    try {
      if (!rows.next()) {
        return null;
      }
      ObjectNode row = NODES.objectNode();
      long size = 0;
      for (int i = 0; i < columns.size(); i++) {
        JsonNode value = read(columns.get(i), i + 1);
        size += value instanceof TextNode text ? text.textValue().length() : Long.BYTES;
        row.set(columns.get(i).field(), value);
      }
      // Drivers fetch by rows and not by bytes, so go by the largest row so far.
      largestRow = Math.max(largestRow, size);
      long fetch =
          Math.min(Math.min(mostRows, FIRST_FETCH * number), CHARACTERS_PER_FETCH / largestRow + 1);
      rows.setFetchSize((int) fetch);
      return row;
    } catch (SQLException e) {
      throw new Fault(database.describe(e));
    }
  }

  private JsonNode read(TableColumn column, int position) {
    try {
      JsonNode value = column.reader().read(rows, position);
      return value == null || rows.wasNull() ? NODES.nullNode() : value;
    } catch (SQLException e) {
      throw new Fault(database.describe(e)).in(column.field());
    }
  }

  @Override
  public String unit() {
    return "row";
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public long total() {
    return total;
  }

  @Override
  public long position() {
    return number;
  }

  @Override
  public void close() {
    database.close();
  }
}
