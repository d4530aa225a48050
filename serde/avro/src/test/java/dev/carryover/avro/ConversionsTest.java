package dev.carryover.avro;

import static dev.carryover.avro.Fixture.read;
import static dev.carryover.avro.Fixture.schema;
import static dev.carryover.avro.Fixture.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.apache.avro.Conversion;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.avro.util.Utf8;
import org.apache.kafka.common.serialization.Serde;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A conversion that an application registered on {@code GenericData.get()}. */
class ConversionsTest {
  private static final LogicalType LANGUAGE = new LogicalType("test-language");

  private final Fixture topics = new Fixture();
  private final Schema writer =
      schema(
          """
          record R { @logicalType("test-language") string v; union { null, int, @logicalType("test-language") string } maybe;
            array<@logicalType("test-language") string> many; int n; }
          """);

  @BeforeAll
  static void register() {
    LogicalTypes.register(LANGUAGE.getName(), schema -> LANGUAGE);
    GenericData.get()
        .addLogicalTypeConversion(
            new Conversion<Locale>() {
              @Override
              public Class<Locale> getConvertedType() {
                return Locale.class;
              }

              @Override
              public String getLogicalTypeName() {
                return LANGUAGE.getName();
              }

              @Override
              public Locale fromCharSequence(CharSequence tag, Schema schema, LogicalType type) {
                return Locale.forLanguageTag(tag.toString());
              }

              @Override
              public CharSequence toCharSequence(Locale locale, Schema schema, LogicalType type) {
                return locale.toLanguageTag();
              }
            });
  }

  @Test
  void valueMakesARoundTrip() {
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord fresh =
        new GenericRecordBuilder(writer)
            .set("v", Locale.UK)
            .set("maybe", Locale.US)
            .set("many", List.of(Locale.FRANCE, "de"))
            .set("n", 1)
            .build();

    byte[] out = write(serde, fresh);

    assertThat(out)
        .isEqualTo(topics.message(writer, "{v:'en-GB',maybe:'en-US',many:['fr-FR','de'],n:1}"));
    GenericRecord read = read(serde, out);
    assertThat(List.of(read.get("v"), read.get("maybe"), read.get("many")))
        .containsExactly(Locale.UK, Locale.US, List.of(Locale.FRANCE, Locale.GERMAN));
    assertThat(read).isEqualTo(read(serde, out)).hasSameHashCodeAs(read(serde, out));
    assertThat(
            read(topics.serde(GenericRecord.class, "avro.use.logical.type.converters", false), out)
                .get("v"))
        .isEqualTo(new Utf8("en-GB"));
  }

  @Test
  void untouchedValueKeepsASpellingThatTheConversionWouldChange() {
    Serde<GenericRecord> serde = topics.serde(GenericRecord.class);
    GenericRecord record =
        read(serde, topics.message(writer, "{v:'EN-gb',maybe:'EN-us',many:['FR'],n:1}"));

    record.put("maybe", Locale.ITALY);

    topics.assertHolds(write(serde, record), "{v:'EN-gb',maybe:'it-IT',many:['FR'],n:1}");
  }
}
