package dev.carryover.benchmarks;

import dev.carryover.UnknownFields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The workloads' writer schemas as Java records. */
final class WriterRecords {
  private WriterRecords() {}

  record Person(
      String userName,
      @Nullable Long favoriteNumber,
      List<String> interests,
      @Nullable String photoUrl,
      UnknownFields unknown) {}

  record Order(
      String id,
      long customerId,
      ReaderRecords.Status status,
      @Nullable String giftNote,
      long createdAt,
      Address shipTo,
      List<Item> items,
      Map<String, String> tags,
      @Nullable String coupon,
      float riskScore,
      List<String> channels,
      UnknownFields unknown) {}

  record Address(
      String street, String city, String postcode, @Nullable String doorCode, String country) {}

  record Item(
      String sku, int quantity, @Nullable String warehouse, long priceCents, double taxRate) {}

  record Telemetry(
      String deviceId,
      long startedAt,
      List<Double> samples,
      List<Long> offsets,
      List<Integer> quality,
      UnknownFields unknown) {}

  record Click(
      String id,
      long timestamp,
      String kind,
      @Nullable String attr00,
      @Nullable Long attr01,
      @Nullable Integer attr02,
      @Nullable String attr03,
      @Nullable Double attr04,
      @Nullable Boolean attr05,
      @Nullable String attr06,
      @Nullable Long attr07,
      @Nullable String attr08,
      @Nullable Long attr09,
      @Nullable Integer attr10,
      @Nullable String attr11,
      @Nullable Double attr12,
      @Nullable Boolean attr13,
      @Nullable String attr14,
      @Nullable Long attr15,
      @Nullable String attr16,
      @Nullable Long attr17,
      @Nullable Integer attr18,
      @Nullable String attr19,
      @Nullable Double attr20,
      @Nullable Boolean attr21,
      @Nullable String attr22,
      @Nullable Long attr23,
      @Nullable String attr24,
      @Nullable Long attr25,
      @Nullable Integer attr26,
      @Nullable String attr27,
      @Nullable Double attr28,
      @Nullable Boolean attr29,
      @Nullable String attr30,
      @Nullable Long attr31,
      @Nullable String attr32,
      @Nullable Long attr33,
      @Nullable Integer attr34,
      @Nullable String attr35,
      @Nullable Double attr36,
      @Nullable Boolean attr37,
      @Nullable String attr38,
      @Nullable Long attr39,
      @Nullable String attr40,
      @Nullable Long attr41,
      @Nullable Integer attr42,
      @Nullable String attr43,
      @Nullable Double attr44,
      @Nullable Boolean attr45,
      @Nullable String attr46,
      @Nullable Long attr47,
      @Nullable String attr48,
      @Nullable Long attr49,
      @Nullable Integer attr50,
      @Nullable String attr51,
      @Nullable Double attr52,
      @Nullable Boolean attr53,
      @Nullable String attr54,
      @Nullable Long attr55,
      @Nullable String attr56,
      @Nullable Long attr57,
      @Nullable Integer attr58,
      @Nullable String attr59,
      @Nullable Double attr60,
      @Nullable Boolean attr61,
      @Nullable String attr62,
      @Nullable Long attr63,
      @Nullable String attr64,
      @Nullable Long attr65,
      @Nullable Integer attr66,
      @Nullable String attr67,
      @Nullable Double attr68,
      @Nullable Boolean attr69,
      @Nullable String attr70,
      @Nullable Long attr71,
      @Nullable String attr72,
      @Nullable Long attr73,
      @Nullable Integer attr74,
      @Nullable String attr75,
      @Nullable Double attr76,
      @Nullable Boolean attr77,
      @Nullable String attr78,
      @Nullable Long attr79,
      @Nullable String attr80,
      @Nullable Long attr81,
      @Nullable Integer attr82,
      @Nullable String attr83,
      @Nullable Double attr84,
      @Nullable Boolean attr85,
      @Nullable String attr86,
      @Nullable Long attr87,
      @Nullable String attr88,
      @Nullable Long attr89,
      @Nullable Integer attr90,
      @Nullable String attr91,
      @Nullable Double attr92,
      @Nullable Boolean attr93,
      @Nullable String attr94,
      @Nullable Long attr95,
      @Nullable String attr96,
      UnknownFields unknown) {}
}
