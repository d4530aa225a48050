package dev.carryover.registry.internal.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.carryover.registry.internal.Json;
import dev.carryover.registry.internal.Metadata;
import dev.carryover.registry.internal.journal.Change;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * A record of the topic. This is stored data: docs/wire-format.md specifies it.
 *
 * <p>A change is written in the lowest format that can hold it, so that older releases can share a
 * topic until it uses something that they would misread.
 */
record Proposal(ConsumerRecord<byte[], byte[]> record, JsonNode json) {
  private static final int LATEST_FORMAT = 2;

  static Proposal of(ConsumerRecord<byte[], byte[]> record) {
    return new Proposal(
        record, record.value() == null ? Json.object() : Json.parse(record.value()));
  }

  static byte[] encode(long basis, Change change) {
    ObjectNode json = Json.object().put("basis", basis).put("format", formatOf(change));
    if (change instanceof Change.Register register) {
      json.put("change", "register").setAll(Json.of(register.version()));
      Metadata.write(json, register.metadata()).set("replaces", Json.array(register.replaces()));
    } else if (change instanceof Change.Delete delete) {
      json.put("change", "delete").put("subject", delete.subject());
      json.put("permanent", delete.permanent()).set("versions", Json.array(delete.versions()));
    } else if (change instanceof Change.SetPolicy set) {
      json.put("change", "policy").put("subject", set.subject()).put("policy", set.policy().name());
    } else if (change instanceof Change.SetLevel set) {
      json.put("change", "level").put("subject", set.subject());
      json.put("level", set.level() == null ? null : set.level().name());
    } else if (change instanceof Change.SetMode set) {
      json.put("change", "mode").put("subject", set.subject());
      json.put("mode", set.mode() == null ? null : set.mode().name());
    } else if (change instanceof Change.Reserve reserve) {
      json.put("change", "reserve").put("id", reserve.id());
    }
    return json.toString().getBytes(UTF_8);
  }

  private static int formatOf(Change change) {
    boolean needsFormat2 =
        change instanceof Change.SetMode
            || change instanceof Change.Reserve
            || (change instanceof Change.Register register && register.metadata() != null);
    return needsFormat2 ? 2 : 1;
  }

  /** The record that tells replay to skip this one. It names no offset, as a mirror has others. */
  byte[] encodeSkip() {
    return Json.object().put("format", 2).put("skip", digest()).toString().getBytes(UTF_8);
  }

  /** The digest of the record that this one says to skip, if it does. */
  Optional<String> skips() {
    return Optional.ofNullable(json.path("skip").textValue());
  }

  String digest() {
    return UUID.nameUUIDFromBytes(record.value()).toString();
  }

  boolean hasBasis() {
    return json.path("basis").isInt() || json.path("basis").isLong();
  }

  /** How many changes had been accepted when the writer checked this one. */
  long basis() {
    return json.path("basis").longValue();
  }

  boolean hasLaterFormat() {
    return json.path("format").intValue() > LATEST_FORMAT;
  }

  Optional<Integer> id() {
    return Optional.of(json.path("id")).filter(JsonNode::isInt).map(JsonNode::intValue);
  }

  Change change() {
    int format = Json.integer(json, "format");
    if (format < 1 || hasLaterFormat()) {
      throw new Json.ShapeException("it has format %d; upgrade Carryover".formatted(format));
    }
    String kind = Json.text(json, "change");
    if (format >= 2 && kind.equals("mode")) {
      return new Change.SetMode(subject(), json.hasNonNull("mode") ? Json.mode(json) : null);
    }
    if (format >= 2 && kind.equals("reserve")) {
      return new Change.Reserve(Json.integer(json, "id"));
    }
    return switch (kind) {
      case "register" ->
          new Change.Register(
              Json.version(json),
              format >= 2 ? Metadata.read(json) : null,
              Json.integers(json.path("replaces")));
      case "delete" ->
          new Change.Delete(
              Json.text(json, "subject"),
              Json.integers(json.path("versions")),
              Json.bool(json, "permanent"));
      case "level" ->
          new Change.SetLevel(
              subject(), json.hasNonNull("level") ? Json.level(json, "level") : null);
      case "policy" -> new Change.SetPolicy(subject(), Json.policy(json, "policy"));
      default -> throw new Json.ShapeException("its kind of change is unknown");
    };
  }

  private @Nullable String subject() {
    return json.hasNonNull("subject") ? Json.text(json, "subject") : null;
  }
}
