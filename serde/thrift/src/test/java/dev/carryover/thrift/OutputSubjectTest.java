package dev.carryover.thrift;

import static dev.carryover.thrift.Libthrift.struct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Carried;
import dev.carryover.Tag;
import dev.carryover.UnknownFields;
import dev.carryover.registry.Compatibility;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.SchemaText;
import dev.carryover.thrift.Libthrift.Fields;
import org.junit.jupiter.api.Test;

/** Whichever record reaches an output subject first, the others can follow. */
class OutputSubjectTest {
  record Order(@Tag(1) int qty, UnknownFields unknown) {}

  private static final String V2 = "struct Order { 1: i32 qty, 2: required string ssn }";
  private static final String V3 = V2.replace(" }", ", 3: optional string door }");

  private final Topics topics = new Topics();

  private Order read(String idl, Fields struct) {
    return topics.read(Order.class, topics.record(idl, struct, true));
  }

  @Test
  void redactedRecordDoesNotShutOutANewerVersion() {
    Order old = read(V2, struct(1, 1, 2, "s"));
    Fields newer = struct(1, 2, 2, "t", 3, "d");
    topics.registry.setCompatibility(Compatibility.BACKWARD);

    assertThat(topics.arrives(Carried.of(old).without("ssn"))).isEqualTo(struct(1, 1));
    assertThat(topics.arrives(old)).isEqualTo(struct(1, 1, 2, "s"));
    assertThat(topics.arrives(read(V3, newer))).isEqualTo(newer);
    assertThat(topics.idlOf(topics.write(read(V3, newer))))
        .contains("optional string ssn", "optional string door");
  }

  @Test
  void breakingChangeToTheApplicationsOwnTypeStaysRefused() {
    topics.registry.setCompatibility(Compatibility.BACKWARD);
    topics.registry.register("out-value", new SchemaText("THRIFT", "struct Ticket { 5: i32 row }"));

    assertThatThrownBy(() -> topics.write(new generated.Ticket(4)))
        .isInstanceOf(SchemaRefusedException.class)
        .hasMessageContaining("Ticket.seat: it is required");
    assertThat(topics.registry.versions("out-value")).hasSize(1);
  }
}
