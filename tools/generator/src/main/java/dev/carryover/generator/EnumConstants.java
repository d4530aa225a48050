package dev.carryover.generator;

import static java.util.Objects.requireNonNull;

import dev.carryover.Default;
import dev.carryover.schema.TypeView.EnumView;
import dev.carryover.schema.TypeView.EnumView.Symbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;

/** Gives an enum its constants, and the one that stands for the symbols which it lacks. */
final class EnumConstants {
  private EnumConstants() {}

  static void addTo(SourceType type, EnumView view) {
    List<Symbol> symbols = new ArrayList<>();
    Set<Object> seen = new HashSet<>();
    // Of several names for one number, the first counts.
    view.symbols().stream()
        .filter(symbol -> seen.add(Objects.requireNonNullElse(symbol.number(), symbol.name())))
        .forEach(symbols::add);
    var scope = new Identifiers();
    Map<String, String> spelled =
        scope.claimAll(symbols.stream().map(Symbol::name).toList(), Identifiers::constant);
    String standIn = view.defaultSymbol();
    // Where symbols have numbers, a schema may gain one at any time, and readers must cope.
    if (standIn == null && !symbols.isEmpty() && symbols.get(0).number() != null) {
      int number =
          IntStream.iterate(Integer.MAX_VALUE, n -> n - 1)
              .filter(n -> !seen.contains(n))
              .findFirst()
              .orElseThrow();
      standIn = scope.claim("UNRECOGNIZED");
      spelled.put(standIn, standIn);
      symbols.add(
          new Symbol(
              standIn, number, "A value that this enum lacks. It is written back as it came."));
    }
    for (Symbol symbol : symbols) {
      String name = requireNonNull(spelled.get(symbol.name()));
      List<Marker> markers = Marker.pairing(symbol.number(), symbol.name(), name, List.of());
      type.constants.add(new SourceType.Constant(name, symbol.name(), symbol.doc(), markers));
    }
    if (standIn != null) {
      type.markers.add(Marker.of(Default.class, standIn));
    }
  }
}
