package dev.carryover.generator;

import static dev.carryover.generator.Workshop.at;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.carryover.CarryoverSerde;
import dev.carryover.UnknownFields;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.SchemaVersion;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Types from old versions of real schemas, and real records of newer versions. */
class OutsideSchemasTest {
  private Path data;
  private Workshop shop;

  @BeforeEach
  void needsTheData(@TempDir Path folder) {
    shop = new Workshop(folder);
    data = Path.of(System.getProperty("outside.data", "absent"));
    assumeTrue(Files.isDirectory(data), "needs -Doutside.data");
  }

  @AfterEach
  void close() throws IOException {
    shop.close();
  }

  @Test
  void ztfAlerts() throws Exception {
    var old = new SchemaText("AVRO", Files.readString(data.resolve("ztf/alert-2.0.avsc")));
    assertThat(shop.generate(old, "whole", null).notes()).isEmpty();
    shop.generate(old, "narrow", null, "objectId", "candidate.magpsf");
    shop.compile();

    for (Path file : files("ztf", ".avro", 2)) {
      GenericRecord alert;
      try (var in =
          new DataFileStream<GenericRecord>(
              Files.newInputStream(file), new GenericDatumReader<>())) {
        alert = in.next();
      }
      var body = new ByteArrayOutputStream();
      new GenericDatumWriter<>(alert.getSchema())
          .write(alert, EncoderFactory.get().directBinaryEncoder(body, null));
      int id = shop.register(new SchemaText("AVRO", alert.getSchema().toString())).id();
      for (String type : List.of("whole.Alert", "narrow.Alert")) {
        Object read = Workshop.republish(shop.serde(type), Workshop.frame(id, body.toByteArray()));

        assertThat(at(read, "objectId")).isEqualTo(alert.get("objectId").toString());
        assertThat(at(read, "candidate", "magpsf"))
            .isEqualTo(((GenericRecord) alert.get("candidate")).get("magpsf"));
        assertThat(UnknownFields.of(at(read, "candidate")).names()).contains("magzpsci");
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"logs, LogsData, logs.json events.json", "trace, TracesData, trace.json"})
  void openTelemetry(String signal, String type, String examples) throws Exception {
    String file = "opentelemetry/proto/%1$s/v1/%1$s.proto".formatted(signal);
    assertThat(shop.generate(proto("v0.19.0", file).schema(), "otlp", null).notes()).isEmpty();
    shop.compile();
    int id = proto("v1.11.0", file).id();
    Message empty =
        (Message)
            shop.serde(CarryoverSerde::of, DynamicMessage.class.getName(), Map.of())
                .deserializer()
                .deserialize("in", Workshop.frame(id, new byte[0], 0));

    for (String example : examples.split(" ", -1)) {
      // OTLP's JSON spells ids in hex, where Protobuf's has base64.
      String json =
          Pattern.compile("(Id\": *\")(\\p{XDigit}+)")
              .matcher(Files.readString(data.resolve("otlp").resolve(example)))
              .replaceAll(
                  found ->
                      found.group(1)
                          + Base64.getEncoder()
                              .encodeToString(java.util.HexFormat.of().parseHex(found.group(2))));
      Message.Builder message = empty.newBuilderForType();
      JsonFormat.parser().merge(json, message);

      Object read =
          Workshop.republish(
              shop.serde("otlp." + type), Workshop.frame(id, message.build().toByteArray(), 0));

      Object attribute =
          at(
              read,
              signal.equals("logs") ? "resourceLogs" : "resourceSpans",
              0,
              "resource",
              "attributes",
              0);
      assertThat(at(attribute, "key")).isEqualTo("service.name");
      assertThat(at(attribute, "value", "stringValue")).isEqualTo("my.service");
    }
  }

  /** Registers the file after those that it imports. */
  private SchemaVersion proto(String release, String file) throws IOException {
    String text = Files.readString(data.resolve("otlp").resolve(release).resolve(file));
    List<SchemaText.Reference> references = new ArrayList<>();
    for (Matcher found = Pattern.compile("(?m)^import \"(.*)\"").matcher(text); found.find(); ) {
      references.add(
          new SchemaText.Reference(found.group(1), proto(release, found.group(1)).subject(), 1));
    }
    return shop.register(new SchemaText("PROTOBUF", text, references));
  }

  @Test
  void parquetFooters() throws Exception {
    String newer = Files.readString(data.resolve("parquet/parquet-2.10.0.thrift"));
    var old =
        new SchemaText("THRIFT", Files.readString(data.resolve("parquet/parquet-2.3.1.thrift")));
    assertThat(shop.generate(old, "older", null).notes()).isEmpty();
    assertThat(shop.generate(new SchemaText("THRIFT", newer), "newer", null).notes()).isEmpty();
    shop.compile();
    int id = shop.register(new SchemaText("THRIFT", newer)).id();
    int position =
        Pattern.compile("(?m)^ *(?:struct|union) +(\\w+)")
            .matcher(newer)
            .results()
            .map(found -> found.group(1))
            .toList()
            .indexOf("FileMetaData");

    int carrying = 0;
    for (Path footer : files("parquet", ".footer", 6)) {
      byte[] record = Workshop.frame(id, Files.readAllBytes(footer), 0x11, position);
      Object read = Workshop.republish(shop.serde("older.FileMetaData"), record);
      Object whole = Workshop.republish(shop.serde("newer.FileMetaData"), record);

      assertThat(at(read, "schema", 1, "name"))
          .isEqualTo(at(whole, "schema", 1, "name"))
          .isNotNull();
      carrying += UnknownFields.of(read).isEmpty() ? 0 : 1;
    }
    assertThat(carrying).as("footers with fields that 2.3.1 lacks").isPositive();
  }

  private List<Path> files(String folder, String extension, int count) throws IOException {
    try (Stream<Path> files = Files.list(data.resolve(folder))) {
      List<Path> found = files.filter(file -> file.toString().endsWith(extension)).toList();
      assertThat(found).hasSize(count);
      return found;
    }
  }
}
