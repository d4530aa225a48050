package dev.carryover.benchmarks;

import com.alibaba.fastjson2.annotation.JSONType;
import java.util.List;
import java.util.Map;

/**
 * The workloads' writer schemas as public classes with public fields, which is what JSON libraries
 * bind fastest.
 */
@SuppressWarnings("NullAway.Init") // The libraries set the fields.
public final class WriterBeans {
  private WriterBeans() {}

  interface Renamable {
    Object renamed(String name);
  }

  static Class<? extends Renamable> of(Workload workload) {
    return switch (workload) {
      case PERSON -> Person.class;
      case ORDER -> Order.class;
      case WIDE -> Click.class;
      case TELEMETRY -> Telemetry.class;
    };
  }

  public enum Status {
    UNKNOWN,
    NEW,
    PAID,
    SHIPPED
  }

  @JSONType(alphabetic = false)
  public static final class Person implements Renamable {
    public String userName;
    public Long favoriteNumber;
    public List<String> interests;
    public String photoUrl;

    @Override
    public Object renamed(String name) {
      userName = name;
      return this;
    }
  }

  @JSONType(alphabetic = false)
  public static final class Order implements Renamable {
    public String id;
    public long customerId;
    public Status status;
    public String giftNote;
    public long createdAt;
    public Address shipTo;
    public List<Item> items;
    public Map<String, String> tags;
    public String coupon;
    public float riskScore;
    public List<String> channels;

    @Override
    public Object renamed(String name) {
      id = name;
      return this;
    }
  }

  @JSONType(alphabetic = false)
  public static final class Address {
    public String street;
    public String city;
    public String postcode;
    public String doorCode;
    public String country;
  }

  @JSONType(alphabetic = false)
  public static final class Item {
    public String sku;
    public int quantity;
    public String warehouse;
    public long priceCents;
    public double taxRate;
  }

  @JSONType(alphabetic = false)
  public static final class Telemetry implements Renamable {
    public String deviceId;
    public long startedAt;
    public List<Double> samples;
    public List<Long> offsets;
    public List<Integer> quality;

    @Override
    public Object renamed(String name) {
      deviceId = name;
      return this;
    }
  }

  @JSONType(alphabetic = false)
  public static final class Click implements Renamable {
    public String id;
    public long timestamp;
    public String kind;
    public String attr00;
    public Long attr01;
    public Integer attr02;
    public String attr03;
    public Double attr04;
    public Boolean attr05;
    public String attr06;
    public Long attr07;
    public String attr08;
    public Long attr09;
    public Integer attr10;
    public String attr11;
    public Double attr12;
    public Boolean attr13;
    public String attr14;
    public Long attr15;
    public String attr16;
    public Long attr17;
    public Integer attr18;
    public String attr19;
    public Double attr20;
    public Boolean attr21;
    public String attr22;
    public Long attr23;
    public String attr24;
    public Long attr25;
    public Integer attr26;
    public String attr27;
    public Double attr28;
    public Boolean attr29;
    public String attr30;
    public Long attr31;
    public String attr32;
    public Long attr33;
    public Integer attr34;
    public String attr35;
    public Double attr36;
    public Boolean attr37;
    public String attr38;
    public Long attr39;
    public String attr40;
    public Long attr41;
    public Integer attr42;
    public String attr43;
    public Double attr44;
    public Boolean attr45;
    public String attr46;
    public Long attr47;
    public String attr48;
    public Long attr49;
    public Integer attr50;
    public String attr51;
    public Double attr52;
    public Boolean attr53;
    public String attr54;
    public Long attr55;
    public String attr56;
    public Long attr57;
    public Integer attr58;
    public String attr59;
    public Double attr60;
    public Boolean attr61;
    public String attr62;
    public Long attr63;
    public String attr64;
    public Long attr65;
    public Integer attr66;
    public String attr67;
    public Double attr68;
    public Boolean attr69;
    public String attr70;
    public Long attr71;
    public String attr72;
    public Long attr73;
    public Integer attr74;
    public String attr75;
    public Double attr76;
    public Boolean attr77;
    public String attr78;
    public Long attr79;
    public String attr80;
    public Long attr81;
    public Integer attr82;
    public String attr83;
    public Double attr84;
    public Boolean attr85;
    public String attr86;
    public Long attr87;
    public String attr88;
    public Long attr89;
    public Integer attr90;
    public String attr91;
    public Double attr92;
    public Boolean attr93;
    public String attr94;
    public Long attr95;
    public String attr96;

    @Override
    public Object renamed(String name) {
      id = name;
      return this;
    }
  }
}
