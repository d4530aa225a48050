package dev.carryover.cli.jdbc;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.bind.Digits;
import dev.carryover.bind.Scalar;
import dev.carryover.cli.console.Failure;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.format.TimeNode;
import dev.carryover.schema.TypeView.ScalarView;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's column: the name and the type of its field, and how to read it exactly. */
record TableColumn(String field, ScalarView type, Reader reader) {
  interface Reader {
    /** Null, or anything at all, for SQL's null. */
    @Nullable JsonNode read(ResultSet row, int column) throws SQLException;
  }

  private static final int MICRO_DIGITS = 6;

  /**
   * SQLite lets an integer column hold 1.5. The schema refuses that, where getLong would cut it.
   */
  private static final Reader WHOLE =
      (row, column) -> {
        Object value = row.getObject(column);
        return value instanceof Double || value instanceof Float || value instanceof String
            ? NODES.textNode(value.toString())
            : NODES.numberNode(row.getLong(column));
      };

  private static final Reader TEXT = (row, column) -> NODES.textNode(row.getString(column));
  private static final Reader DECIMAL =
      (row, column) -> NODES.numberNode(row.getBigDecimal(column));

  static TableColumn of(ResultSetMetaData columns, int column) throws SQLException {
    String field = identifier(columns.getColumnLabel(column));
    String name = columns.getColumnTypeName(column).toLowerCase(Locale.ROOT);
    int precision = columns.getPrecision(column);
    int scale = columns.getScale(column);
    boolean isFine = scale > MICRO_DIGITS;
    ChronoUnit unit = isFine ? ChronoUnit.NANOS : ChronoUnit.MICROS;
    // JDBC's codes mislead for these. PostgreSQL calls its money a double, for one.
    int code =
        switch (name) {
          case "money", "timetz", "decfloat" -> Types.VARCHAR;
          case "year" -> Types.SMALLINT;
          default -> columns.getColumnType(column);
        };
    if (name.equals("uuid")) {
      return plain(field, Scalar.UUID, TEXT);
    } else if (name.equals("timestamptz")) {
      // PostgreSQL keeps the instant alone, where SQL's type of that name keeps the offset too.
      return time(field, Scalar.INSTANT, unit, Scalar.OFFSET_DATE_TIME);
    }
    return switch (code) {
      case Types.BOOLEAN, Types.BIT ->
          code == Types.BIT && precision != 1
              ? plain(field, Scalar.STRING, TEXT)
              : plain(field, Scalar.BOOLEAN, (row, at) -> NODES.booleanNode(row.getBoolean(at)));
      case Types.TINYINT, Types.SMALLINT -> plain(field, Scalar.INT, WHOLE);
      case Types.INTEGER ->
          plain(field, columns.isSigned(column) ? Scalar.INT : Scalar.LONG, WHOLE);
      case Types.BIGINT ->
          columns.isSigned(column) ? plain(field, Scalar.LONG, WHOLE) : decimal(field, 20, 0);
      case Types.REAL -> plain(field, Scalar.FLOAT, (row, at) -> Plain.of(row.getFloat(at)));
      case Types.FLOAT, Types.DOUBLE ->
          plain(field, Scalar.DOUBLE, (row, at) -> Plain.of(row.getDouble(at)));
      case Types.NUMERIC, Types.DECIMAL ->
          precision > 0 && scale >= 0 && scale <= precision
              ? decimal(field, precision, scale)
              : plain(field, Scalar.STRING, TEXT);
      case Types.DATE -> time(field, Scalar.LOCAL_DATE, ChronoUnit.DAYS, Scalar.LOCAL_DATE);
      case Types.TIME ->
          time(field, isFine ? Scalar.STRING : Scalar.LOCAL_TIME, unit, Scalar.LOCAL_TIME);
      case Types.TIMESTAMP -> time(field, Scalar.LOCAL_DATE_TIME, unit, Scalar.LOCAL_DATE_TIME);
      case Types.TIME_WITH_TIMEZONE -> time(field, Scalar.STRING, unit, Scalar.OFFSET_TIME);
      case Types.TIMESTAMP_WITH_TIMEZONE ->
          time(field, Scalar.STRING, unit, Scalar.OFFSET_DATE_TIME);
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
          plain(
              field,
              Scalar.BYTES,
              (row, at) -> {
                byte[] bytes = row.getBytes(at);
                return bytes == null ? null : Plain.of(bytes);
              });
      case Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.CLOB,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.NCLOB,
          Types.SQLXML ->
          plain(field, Scalar.STRING, TEXT);
      default -> {
        if (!hasExactText(code, name)) {
          throw new Failure(
                  "Column \"%s\" is of the type %s, which has no exact form in a record"
                      .formatted(columns.getColumnLabel(column), columns.getColumnTypeName(column)))
              .advising("Send a view that casts it or leaves it out.");
        }
        yield plain(field, Scalar.STRING, TEXT);
      }
    };
  }

  /**
   * PostgreSQL's arrays, whose names begin with _, quote their elements. H2's arrays and rows do
   * not.
   */
  private static boolean hasExactText(int code, String name) {
    return code == Types.ARRAY
        ? name.matches("(.*\")?_.*")
        : code == Types.OTHER && !name.startsWith("row");
  }

  private static TableColumn plain(String field, Scalar kind, Reader reader) {
    return new TableColumn(field, new ScalarView(field, kind), reader);
  }

  private static TableColumn decimal(String field, int precision, int scale) {
    var digits = new Digits(precision, scale);
    return new TableColumn(
        field, new ScalarView(field, Scalar.BIG_DECIMAL, false, null, digits, null), DECIMAL);
  }

  /**
   * The classes of java.sql would shift a time by this machine's zone, or to the Julian calendar.
   */
  private static TableColumn time(String field, Scalar kind, ChronoUnit unit, Scalar readAs) {
    return new TableColumn(
        field,
        new ScalarView(field, kind, false, unit, null, null),
        (row, column) -> {
          Object time = row.getObject(column, readAs.valueClass());
          return time == null ? null : new TimeNode(readAs, time);
        });
  }

  /**
   * The name with each character that a schema's names cannot have as _x and its code, such as
   * {@code order_x20date}. It depends on no other column, so it stays when the table changes.
   */
  static String identifier(String name) {
    return Pattern.compile("^\\d|\\W")
        .matcher(name)
        .replaceAll(found -> "_x%X".formatted(found.group().codePointAt(0)));
  }
}
