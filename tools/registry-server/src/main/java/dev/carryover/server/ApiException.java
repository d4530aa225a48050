package dev.carryover.server;

import com.fasterxml.jackson.databind.JsonNode;
import dev.carryover.registry.SchemaRefusedException;
import dev.carryover.registry.internal.Json;
import java.util.List;

/** An error with one of Confluent's codes, whose first three digits are the HTTP status. */
final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1;

  static final int NO_SUBJECT = 40401;
  static final int NO_VERSION = 40402;
  static final int NO_SCHEMA = 40403;
  static final int SUBJECT_SOFT_DELETED = 40404;
  static final int SUBJECT_NOT_SOFT_DELETED = 40405;
  static final int VERSION_SOFT_DELETED = 40406;
  static final int VERSION_NOT_SOFT_DELETED = 40407;
  static final int NO_SUBJECT_LEVEL = 40408;
  static final int NO_SUBJECT_MODE = 40409;
  static final int INCOMPATIBLE = 40901;
  static final int BAD_SCHEMA = 42201;
  static final int BAD_VERSION = 42202;
  static final int BAD_LEVEL = 42203;
  static final int BAD_MODE = 42204;
  static final int NOT_PERMITTED = 42205;
  static final int REFERENCED = 42206;
  static final int BAD_SUBJECT = 42208;
  static final int TOO_LARGE = 42209;
  static final int STORE_FAILED = 50001;

  private final int code;

  ApiException(int code, String message) {
    super(message, null, false, false);
    this.code = code;
  }

  static ApiException of(SchemaRefusedException refusal) {
    int code =
        switch (refusal.reason()) {
          case INCOMPATIBLE -> INCOMPATIBLE;
          case INVALID -> BAD_SCHEMA;
          case BAD_SUBJECT -> BAD_SUBJECT;
          case TOO_LARGE -> TOO_LARGE;
          case NOT_PERMITTED -> NOT_PERMITTED;
        };
    return new ApiException(code, String.valueOf(refusal.getMessage()));
  }

  static ApiException noSchema() {
    return new ApiException(NO_SCHEMA, "Schema not found");
  }

  /** Refuses what the registry would otherwise drop in silence. A rule can demand encryption. */
  static void refuseIfAny(int code, List<String> rules, List<String> settings) {
    if (!rules.isEmpty()) {
      throw new ApiException(
          code, "This registry runs no rules, and refuses " + String.join(", ", rules));
    }
    if (!settings.isEmpty()) {
      throw new ApiException(code, "This registry does not support " + String.join(", ", settings));
    }
  }

  int status() {
    return code < 1000 ? code : code / 100;
  }

  JsonNode body() {
    return Json.object().put("error_code", code).put("message", getMessage());
  }
}
