package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import dev.carryover.Alias;
import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** OpenTelemetry data of v1.11.0 through code that knows v0.19.0. */
class OtlpTest extends Fixture {
  private static final String SCHEMA_URL = "https://example.com/changed";

  private Path otlp;

  record Group(
      @Tag(1) Resource resource,
      @Tag(2) List<Scope> scopes,
      @Tag(3) String schemaUrl,
      UnknownFields unknown) {}

  record Resource(@Tag(2) int droppedAttributesCount, UnknownFields unknown) {}

  record Scope(@Tag(3) String schemaUrl, UnknownFields unknown) {}

  @Alias("TracesData")
  record LogsData(@Tag(1) List<Group> groups, UnknownFields unknown) {}

  @BeforeEach
  void needsTheData() {
    String folder = System.getProperty("outside.data");
    assumeTrue(folder != null, "needs -Doutside.data");
    otlp = Path.of(folder, "otlp");
  }

  @ParameterizedTest
  @CsvSource({"logs, logs.json", "logs, events.json", "trace, trace.json"})
  void oldCodeChangesEveryScopeAndLosesNothing(String signal, String example) throws IOException {
    String file = "opentelemetry/proto/%1$s/v1/%1$s.proto".formatted(signal);
    registry.setCompatibility(Compatibility.NONE);
    source("old-value", otlp.resolve("v0.19.0"), file);
    int id = source("in-value", otlp.resolve("v1.11.0"), file);
    Descriptor type = byRegistry(framed(id, "")).getDescriptorForType();
    config.put("use.latest.version", true);
    Serde<Carried<DynamicMessage>> oldReader = wrapping(DynamicMessage.class);
    config.remove("use.latest.version");
    Serde<Carried<DynamicMessage>> writer = wrapping(DynamicMessage.class);
    Serde<LogsData> records = carrying(LogsData.class);
    // The published examples use few of the newer fields, so random data fills them all.
    RandomMessages random = new RandomMessages(new Random(1));
    List<DynamicMessage> inputs =
        Stream.concat(
                Stream.of(published(type, example)),
                Stream.generate(() -> random.message(type)).limit(40))
            .toList();
    Set<String> carried = new HashSet<>();

    for (DynamicMessage input : inputs) {
      byte[] in = framed(id, input.toByteArray());
      Carried<DynamicMessage> old = oldReader.deserializer().deserialize("old", in);
      collectUnknown(old.value(), type, carried);
      LogsData data = read(records, in);
      data.groups()
          .forEach(
              group -> group.scopes().replaceAll(scope -> new Scope(SCHEMA_URL, scope.unknown())));

      for (byte[] out : List.of(write(writer, old.map(OtlpTest::changed)), write(records, data))) {
        assertThat(id(out)).isEqualTo(id);
        assertThat(DynamicMessage.parseFrom(type, body(out))).isEqualTo(changed(input));
      }
    }
    assertThat(carried)
        .anyMatch(name -> name.endsWith("entity_refs"))
        .anyMatch(name -> name.endsWith(signal.equals("logs") ? "event_name" : "flags"));
  }

  /** The writer's names of the unknown fields at any depth. */
  private static void collectUnknown(Object value, Descriptor writer, Set<String> names) {
    if (value instanceof List<?> items) {
      items.forEach(item -> collectUnknown(item, writer, names));
      return;
    }
    Message message = (Message) value;
    message
        .getUnknownFields()
        .asMap()
        .keySet()
        .forEach(number -> names.add(writer.findFieldByNumber(number).getName()));
    message
        .getAllFields()
        .forEach(
            (field, part) -> {
              if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
                collectUnknown(
                    part, writer.findFieldByNumber(field.getNumber()).getMessageType(), names);
              }
            });
  }

  /** OTLP's JSON spells ids in hex, where Protobuf's has base64. */
  private DynamicMessage published(Descriptor type, String example) throws IOException {
    String json =
        Pattern.compile("(Id\": *\")(\\p{XDigit}+)")
            .matcher(Files.readString(otlp.resolve(example)))
            .replaceAll(id -> id.group(1) + Base64.getEncoder().encodeToString(hex(id.group(2))));
    DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
    JsonFormat.parser().merge(json, message);
    return message.build();
  }

  private static DynamicMessage changed(DynamicMessage data) {
    return each(
        data,
        1,
        group ->
            each(
                group,
                2,
                scope ->
                    scope.toBuilder()
                        .setField(
                            scope.getDescriptorForType().findFieldByName("schema_url"), SCHEMA_URL)
                        .build()));
  }

  private static DynamicMessage each(
      DynamicMessage parent, int number, UnaryOperator<DynamicMessage> change) {
    FieldDescriptor field = parent.getDescriptorForType().findFieldByNumber(number);
    return parent.toBuilder()
        .setField(
            field,
            ((List<?>) parent.getField(field))
                .stream().map(item -> change.apply((DynamicMessage) item)).toList())
        .build();
  }
}
