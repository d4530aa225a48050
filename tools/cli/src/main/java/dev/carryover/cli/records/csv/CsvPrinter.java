package dev.carryover.cli.records.csv;

import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvGenerator;
import dev.carryover.cli.console.Terminal;
import dev.carryover.cli.format.Plain;
import dev.carryover.schema.FieldView;
import dev.carryover.schema.TypeView;
import dev.carryover.spi.Body;
import dev.carryover.support.BoundedCache;
import dev.carryover.support.Fault;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints records as rows under one header. Safe to share between threads. */
public final class CsvPrinter {
  private static final CsvFactory FACTORY =
      CsvFactory.builder()
          .enable(CsvGenerator.Feature.STRICT_CHECK_FOR_QUOTING)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  private final Map<String, Integer> positions = new LinkedHashMap<>();
  private final BoundedCache<TypeView.StructView, Map<String, Column>> columns =
      new BoundedCache<>();
  private final boolean isForTerminal;

  /** It has a column for each name among the fields. */
  public CsvPrinter(List<FieldView> fields, boolean isForTerminal) {
    fields.forEach(field -> positions.putIfAbsent(field.name(), positions.size()));
    this.isForTerminal = isForTerminal;
  }

  public void printHeader(OutputStream out) {
    write(positions.keySet().stream().map(TextGuard::add).toArray(String[]::new), out);
  }

  /** Throws a {@link Fault}, and prints nothing, if a row cannot hold the whole record. */
  public void print(JsonNode record, TypeView.StructView type, OutputStream out) {
    Map<String, Column> own = columns.get(type, CsvPrinter::columnsOf);
    String[] cells = new String[positions.size()];
    Arrays.fill(cells, "");
    Plain.members(
        record,
        (name, value) -> {
          Column column = own.get(name);
          Integer position = positions.get(name);
          if (column == null || position == null) {
            throw new Fault("the CSV has no column for this field. --reader chooses the columns");
          }
          cells[position] = column.print(value);
          if (value.isTextual()) {
            var unused = Body.utf8(cells[position]); // CSV has no escape for half a surrogate pair.
          }
        });
    if (Arrays.stream(cells).allMatch(String::isBlank)) {
      throw new Fault("its row would be empty, and so would pass for no record");
    }
    write(cells, out);
  }

  private static Map<String, Column> columnsOf(TypeView.StructView type) {
    return type.fields().stream().collect(Collectors.toMap(FieldView::name, Column::new));
  }

  private void write(String[] cells, OutputStream out) {
    try (CsvGenerator row = FACTORY.createGenerator(out)) {
      row.writeStartArray();
      for (String cell : cells) {
        // A spreadsheet may split at these too, and what follows could begin a formula.
        boolean splits = cell.indexOf(';') >= 0 || cell.indexOf('\t') >= 0;
        row.configure(CsvGenerator.Feature.ALWAYS_QUOTE_STRINGS, splits);
        row.writeString(isForTerminal ? Terminal.escape(cell) : cell);
      }
      row.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
