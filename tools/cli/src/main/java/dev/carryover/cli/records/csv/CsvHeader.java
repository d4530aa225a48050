package dev.carryover.cli.records.csv;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.carryover.cli.format.Plain;
import dev.carryover.cli.records.TextInput;
import dev.carryover.schema.FieldView;
import dev.carryover.support.Fault;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's header is, and what separates its cells. Both are found by the schema: the header
 * is the row near the top that names the most fields.
 *
 * @param row how many rows are above it
 */
record CsvHeader(char separator, int row) {
  private static final int MAX_ROWS = 50;
  private static final int MAX_CHARACTERS = 1 << 18;
  private static final CsvFactory FACTORY = new CsvFactory();

  /** Leaves the text where it was. */
  static CsvHeader find(BufferedReader text, List<FieldView> fields) throws IOException {
    char[] buffer = new char[MAX_CHARACTERS];
    text.mark(buffer.length + 1);
    String start = new String(buffer, 0, IOUtils.read(text, buffer));
    text.reset();
    Set<String> names = new HashSet<>();
    fields.forEach(field -> names(field).forEach(name -> names.add(loose(name))));
    CsvHeader best = null;
    long most = 0;
    for (char separator : ",;\t|".toCharArray()) {
      try (CsvParser parser = parser(new StringReader(start), separator)) {
        List<String> cells;
        for (int row = 0; row < MAX_ROWS && (cells = nextRow(parser)) != null; row++) {
          long named =
              cells.stream()
                  .filter(cell -> !cell.isBlank())
                  .map(CsvHeader::loose)
                  .distinct()
                  .filter(names::contains)
                  .count();
          if (named > most) {
            most = named;
            best = new CsvHeader(separator, row);
          }
        }
      } catch (JsonProcessingException e) {
        // It has another separator, or was cut within quotes. Reading it in earnest will tell.
      }
    }
    if (best == null && !start.isBlank()) {
      TextInput.requireText(start);
      throw new Fault(
          "none of the first %d rows is a header with the schema's fields, such as %s"
              .formatted(MAX_ROWS, fields.stream().limit(3).map(FieldView::name).toList()));
    }
    return best == null ? new CsvHeader(',', 0) : best;
  }

  /** The field with this name, or else the only one whose name or alias is like it. */
  static FieldView field(String cell, List<FieldView> fields) {
    String name = TextGuard.remove(cell);
    List<FieldView> found = fields.stream().filter(field -> field.name().equals(name)).toList();
    if (found.isEmpty()) {
      found =
          fields.stream()
              .filter(field -> names(field).map(CsvHeader::loose).anyMatch(loose(name)::equals))
              .toList();
    }
    if (found.isEmpty()) {
      throw Plain.noSuchField("the schema", fields.stream().map(FieldView::name).toList()).in(name);
    } else if (found.size() > 1) {
      throw new Fault("the column could be any of " + found.stream().map(FieldView::name).toList())
          .in(name);
    }
    return found.get(0);
  }

  private static Stream<String> names(FieldView field) {
    return Stream.concat(Stream.of(field.name()), field.aliases().stream());
  }

  /** "Unit Price" is like unit_price and unitPrice. */
  private static String loose(String name) {
    return TextGuard.remove(name).replaceAll("[-_\\h\\v]", "").toLowerCase(Locale.ROOT);
  }

  static CsvParser parser(Reader text, char separator) throws IOException {
    CsvParser parser = FACTORY.createParser(text);
    parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
    return parser;
  }

  /** Null at the end. */
  static @Nullable List<String> nextRow(CsvParser parser) throws IOException {
    if (parser.nextToken() == null) {
      return null;
    }
    List<String> cells = new ArrayList<>();
    while (parser.nextToken() == JsonToken.VALUE_STRING) {
      cells.add(parser.getText());
    }
    return cells;
  }
}
