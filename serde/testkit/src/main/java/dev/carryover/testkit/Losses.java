package dev.carryover.testkit;

import static java.util.stream.Collectors.toSet;

import dev.carryover.testkit.Markers.Owner;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells a record that lost its new field from one that was filtered out or merged into another. In
 * both cases its marker is missing, but only in the first is a record left without one of its own.
 */
final class Losses {
  private Losses() {}

  /** The paths of the new fields that were lost, given messages that differ only in markers. */
  static Set<String> in(List<Exchange> exchanges, Markers markers) {
    List<FlatRecord> received = exchanges.stream().flatMap(Exchange::received).toList();
    Set<Owner> arrived =
        received.stream().flatMap(record -> markers.ownerOf(record).stream()).collect(toSet());
    Set<String> lost = new LinkedHashSet<>();
    for (int i = 0; i < exchanges.size(); i++) {
      for (Owner owner : exchanges.get(i).sent()) {
        if (arrived.contains(owner)) {
          continue;
        }
        Set<String> destinations = destinations(owner, received, markers);
        // Records that the code adds by itself already show with the first message.
        long usual = i == 0 ? 0 : unmarked(exchanges.get(0), destinations, markers);
        if (destinations.isEmpty() || unmarked(exchanges.get(i), destinations, markers) > usual) {
          lost.add(owner.field());
        }
      }
    }
    return lost;
  }

  /** Where the owner's peers came out: its list's other elements, and itself in other messages. */
  private static Set<String> destinations(Owner owner, List<FlatRecord> received, Markers markers) {
    String peers = Position.withoutIndexes(owner.field());
    return received.stream()
        .filter(
            record ->
                markers.ownerOf(record).stream()
                    .anyMatch(peer -> Position.withoutIndexes(peer.field()).equals(peers)))
        .map(record -> Position.withoutIndexes(record.path()))
        .collect(toSet());
  }

  /** The most records at these paths that one output has with no marker, or with a repeated one. */
  private static long unmarked(Exchange exchange, Set<String> paths, Markers markers) {
    long most = 0;
    for (List<FlatRecord> output : exchange.outputs()) {
      List<Optional<Owner>> owners =
          output.stream()
              .filter(record -> paths.contains(Position.withoutIndexes(record.path())))
              .map(markers::ownerOf)
              .toList();
      long marked = owners.stream().flatMap(Optional::stream).distinct().count();
      most = Math.max(most, owners.size() - marked);
    }
    return most;
  }
}
