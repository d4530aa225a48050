package dev.carryover.thrift.idl;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/** A type of Thrift's IDL, with typedefs resolved. Declared types are told apart by identity. */
public sealed interface IdlType
    permits IdlType.BaseType, IdlType.ListOrSet, IdlType.MapOf, IdlType.Enumeration, IdlStruct {
  /** Its code in the binary protocol. */
  int wire();

  /** As the IDL spells it. */
  String label();

  enum BaseType implements IdlType {
    BOOL(TType.BOOL),
    I8(TType.BYTE),
    I16(TType.I16),
    I32(TType.I32),
    I64(TType.I64),
    DOUBLE(TType.DOUBLE),
    STRING(TType.STRING),
    BINARY(TType.STRING),
    UUID(TType.UUID);

    private final int wire;

    BaseType(int wire) {
      this.wire = wire;
    }

    @Override
    public int wire() {
      return wire;
    }

    @Override
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record ListOrSet(boolean isSet, IdlType element) implements IdlType {
    @Override
    public int wire() {
      return isSet ? TType.SET : TType.LIST;
    }

    @Override
    public String label() {
      return (isSet ? "set<" : "list<") + element.label() + ">";
    }
  }

  record MapOf(IdlType key, IdlType value) implements IdlType {
    @Override
    public int wire() {
      return TType.MAP;
    }

    @Override
    public String label() {
      return "map<" + key.label() + ", " + value.label() + ">";
    }
  }

  final class Enumeration implements IdlType {
    /** Whether its numbers are only the positions of a Java enum's constants. */
    public final boolean pairsByName;

    public final Map<String, Integer> numbers = new LinkedHashMap<>();
    public final Map<Integer, String> names = new HashMap<>();
    private final String name;

    public Enumeration(String name, boolean pairsByName) {
      this.name = name;
      this.pairsByName = pairsByName;
    }

    public void add(String symbol, int number) {
      if (numbers.put(symbol, number) != null) {
        throw new IllegalArgumentException(name + " has two values named " + symbol);
      }
      names.putIfAbsent(number, symbol);
    }

    public boolean givesAnotherNumber(String symbol, int number) {
      return numbers.getOrDefault(symbol, number) != number;
    }

    /** Its symbols that have another number in the other. */
    public List<String> movedIn(Enumeration other) {
      return numbers.entrySet().stream()
          .filter(symbol -> other.givesAnotherNumber(symbol.getKey(), symbol.getValue()))
          .map(Map.Entry::getKey)
          .toList();
    }

    @Override
    public int wire() {
      return TType.I32;
    }

    @Override
    public String label() {
      return name;
    }
  }

  static boolean isInteger(int wire) {
    return wire == TType.I32 || wire == TType.I64 || wire == TType.I16 || wire == TType.BYTE;
  }

  static @Nullable IdlType keyOf(@Nullable IdlType container) {
    return container instanceof MapOf map ? map.key() : null;
  }

  static @Nullable IdlType elementOf(@Nullable IdlType container) {
    return container instanceof MapOf map
        ? map.value()
        : container instanceof ListOrSet items ? items.element() : null;
  }

  /** The structs and enums that a type names directly. */
  static List<IdlType> declaredIn(IdlType type) {
    if (type instanceof ListOrSet items) {
      return declaredIn(items.element());
    }
    if (type instanceof MapOf entries) {
      return Stream.concat(declaredIn(entries.key()).stream(), declaredIn(entries.value()).stream())
          .toList();
    }
    return type instanceof BaseType ? List.of() : List.of(type);
  }

  static int width(int integerType) {
    return switch (integerType) {
      case TType.BYTE -> 1;
      case TType.I16 -> 2;
      case TType.I32 -> 4;
      default -> 8;
    };
  }

  /**
   * Whether two types hold enums of different names, so that one's values mean nothing in the
   * other.
   */
  static boolean holdOtherEnums(IdlType one, IdlType other) {
    List<IdlType> ours = declaredIn(one);
    List<IdlType> theirs = declaredIn(other);
    for (int i = 0; i < Math.min(ours.size(), theirs.size()); i++) {
      if (ours.get(i) instanceof Enumeration a
          && theirs.get(i) instanceof Enumeration b
          && !a.label().equals(b.label())) {
        return true;
      }
    }
    return false;
  }
}
