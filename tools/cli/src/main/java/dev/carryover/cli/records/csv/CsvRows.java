package dev.carryover.cli.records.csv;

import static dev.carryover.cli.format.JsonText.NODES;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import dev.carryover.cli.records.Rows;
import dev.carryover.cli.records.TextInput;
import dev.carryover.schema.FieldView;
import dev.carryover.support.Fault;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads each row of a CSV file that is not empty as a record, typed by the schema's fields. */
public final class CsvRows implements Rows {
  private final BufferedReader text;
  private final long size;
  private final Supplier<List<FieldView>> schema;
  private final CsvOptions options;
  private final TimeCells times;

  private @Nullable Table table;
  private @Nullable HeldRows held;
  private long line = 1;
  private long nextLine = 1;
  private long characters;

  /**
   * What the header told.
   *
   * @param columns null for one without a name
   */
  private record Table(
      CsvParser parser, List<String> header, List<@Nullable Column> columns, NumberCells numbers) {}

  /** The size is in bytes, or 0 if it is not known. The schema is asked for at the first row. */
  public CsvRows(
      BufferedReader text, long size, Supplier<List<FieldView>> schema, CsvOptions options) {
    this.text = text;
    this.size = size;
    this.schema = schema;
    this.options = options;
    this.times = new TimeCells(options);
  }

  @Override
  public @Nullable JsonNode next() throws IOException {
    if (table == null) {
      table = readHeader();
    }
    for (var cells = nextRow(table.parser()); cells != null; cells = nextRow(table.parser())) {
      if (!cells.stream().allMatch(String::isBlank)) {
        JsonNode record = record(table, cells);
        if (held == null && table.numbers().reliesOnCustom()) {
          readAhead(table);
        }
        return record;
      }
    }
    return null;
  }

  /** A row with 1.234 must not be sent before it is known that no later row has 1,5. */
  private void readAhead(Table from) throws IOException {
    long current = line;
    long position = characters;
    HeldRows rest = new HeldRows();
    held = rest;
    for (var cells = parseRow(from.parser()); cells != null; cells = parseRow(from.parser())) {
      for (int i = 0; i < Math.min(cells.size(), from.columns().size()); i++) {
        Column column = from.columns().get(i);
        if (column != null && column.isNumeric()) {
          try {
            var unused = column.read(cells.get(i), from.numbers(), times);
          } catch (Fault reportedInItsTurn) {
            from.numbers().requireOneMark();
          }
        }
      }
      rest.add(new HeldRows.Row(line, characters, cells));
    }
    rest.rewind();
    line = current;
    characters = position;
  }

  private Table readHeader() throws IOException {
    List<FieldView> fields = schema.get();
    CsvHeader found = CsvHeader.find(text, fields);
    CsvParser parser = CsvHeader.parser(text, found.separator());
    long widestAbove = 0;
    List<String> header = List.of();
    for (int row = 0; row <= found.row(); row++) {
      widestAbove = Math.max(widestAbove, filled(header));
      header = Objects.requireNonNullElse(nextRow(parser), List.of());
    }
    if (widestAbove > 1 && widestAbove >= filled(header)) {
      throw new Fault("this is the header, but a row above it is as wide, and may be a record");
    }
    List<@Nullable Column> columns = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    boolean isPadded = false;
    for (String cell : header) {
      FieldView field = cell.isBlank() ? null : CsvHeader.field(cell, fields);
      if (field != null && !seen.add(field.name())) {
        throw new Fault("the header has this field twice").in(field.name());
      }
      columns.add(field == null ? null : new Column(field));
      isPadded |= field != null && cell.startsWith(" ") && !field.name().startsWith(" ");
    }
    // Spaces are part of a text, unless the header shows that the file has them after separators.
    if (isPadded) {
      // Unlike enable, this reaches a parser that has begun.
      int trim = CsvParser.Feature.TRIM_SPACES.getMask();
      parser.overrideFormatFeatures(trim, trim);
    }
    var numbers = new NumberCells(options.decimalMark, found.separator() == ',');
    return new Table(parser, header, columns, numbers);
  }

  private static long filled(List<String> cells) {
    return cells.stream().filter(cell -> !cell.isBlank()).count();
  }

  private @Nullable List<String> nextRow(CsvParser parser) throws IOException {
    if (held == null) {
      return parseRow(parser);
    }
    HeldRows.Row row = held.next();
    if (row == null) {
      return null;
    }
    line = row.line();
    characters = row.position();
    return row.cells();
  }

  private @Nullable List<String> parseRow(CsvParser parser) throws IOException {
    line = nextLine;
    List<String> cells;
    try {
      cells = CsvHeader.nextRow(parser);
    } catch (JsonProcessingException e) {
      throw new Fault("it is not CSV: " + e.getOriginalMessage());
    }
    nextLine++;
    for (String cell : cells == null ? List.<String>of() : cells) {
      TextInput.requireText(cell);
      characters += cell.length() + 1;
      for (int at = cell.indexOf('\n'); at >= 0; at = cell.indexOf('\n', at + 1)) {
        nextLine++;
      }
    }
    return cells;
  }

  private JsonNode record(Table from, List<String> cells) {
    List<@Nullable Column> columns = from.columns();
    if (columns.size() > 1 && cells.equals(from.header())) {
      throw new Fault("the header comes again");
    }
    ObjectNode record = NODES.objectNode();
    for (int i = 0; i < Math.max(cells.size(), columns.size()); i++) {
      Column column = i < columns.size() ? columns.get(i) : null;
      if (column == null) {
        if (i < cells.size() && !cells.get(i).isBlank()) {
          throw new Fault("the header has no name for cell %d of the row".formatted(i + 1));
        }
      } else if (i >= cells.size()) {
        throw new Fault("the row ends before this column").in(column.field.name());
      } else {
        try {
          JsonNode value = column.read(cells.get(i), from.numbers(), times);
          if (value != null) {
            record.set(column.field.name(), value);
          }
        } catch (Fault fault) {
          throw fault.in(column.field.name());
        }
      }
    }
    return record;
  }

  @Override
  public long number() {
    return line;
  }

  @Override
  public long total() {
    return size;
  }

  @Override
  public long position() {
    return characters;
  }

  @Override
  public void close() throws IOException {
    try (HeldRows unused = held) {
      text.close();
    }
  }
}
