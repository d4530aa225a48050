package dev.carryover.protobuf;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.DynamicMessage;
import org.junit.jupiter.api.Test;

/**
 * The texts that Confluent's serializer makes of descriptors, which spell out maps' entry types.
 */
class ConfluentTextsTest extends Fixture {
  private static final String ENTRY =
      "message labelsEntry { option map_entry = true; string key = 1; string value = 2; }";
  private static final String ONE_LABEL = "0a 06 0a 01 61 12 01 62";

  @Test
  void anEntryTypeMayBeNamedAfterItsFieldInLowerCase() {
    int id = proto3("in-value", "message M { repeated labelsEntry labels = 1; " + ENTRY + " }");

    byte[] record = framed(id, ONE_LABEL);
    assertThat(shown(record)).isEqualTo("labels { key: \"a\" value: \"b\" }");
    assertThat(republish(carrying(DynamicMessage.class), record, same -> same)).isEqualTo(record);
    assertThat(register("again", registry.schema(id).orElseThrow().text())).isEqualTo(id);
  }

  @Test
  void itKeepsThatNameWhereTheUsualOneIsTaken() {
    int id =
        proto3(
            "in-value",
            "message M { repeated labelsEntry labels = 1; message LabelsEntry {} " + ENTRY + " }");

    assertThat(shown(framed(id, ONE_LABEL))).isEqualTo("labels { key: \"a\" value: \"b\" }");
  }
}
