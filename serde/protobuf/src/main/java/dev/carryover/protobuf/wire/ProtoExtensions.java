package dev.carryover.protobuf.wire;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import dev.carryover.support.BoundedCache;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;

/**
 * Finds a message's extensions, which its descriptor does not list. A message has those of its own
 * file and, if it came from a registry, those of the other files of its schema.
 */
public final class ProtoExtensions {
  private static final BoundedCache<Descriptor, Map<Integer, FieldDescriptor>> BY_TYPE =
      new BoundedCache<>();
  private static final BoundedCache<FileDescriptor, ExtensionRegistry> BY_FILE =
      new BoundedCache<>();

  /** Weak, since an extension holds the message that it extends. */
  private static final Cache<Descriptor, Queue<WeakReference<FieldDescriptor>>> FROM_IMPORTERS =
      Caffeine.newBuilder().weakKeys().executor(Runnable::run).build();

  private ProtoExtensions() {}

  /** Notes an extension of another file's message. That file must belong to one schema only. */
  public static void addFromImporter(FieldDescriptor extension) {
    FROM_IMPORTERS
        .get(extension.getContainingType(), unused -> new ConcurrentLinkedQueue<>())
        .add(new WeakReference<>(extension));
  }

  /** By number. */
  static Map<Integer, FieldDescriptor> of(Descriptor type) {
    return BY_TYPE.get(type, ProtoExtensions::find);
  }

  private static Map<Integer, FieldDescriptor> find(Descriptor type) {
    Map<Integer, FieldDescriptor> found = new TreeMap<>();
    Stream<FieldDescriptor> fromImporters =
        Stream.ofNullable(FROM_IMPORTERS.getIfPresent(type))
            .flatMap(Queue::stream)
            .map(WeakReference::get)
            .filter(Objects::nonNull);
    Stream.concat(declaredIn(type.getFile()), fromImporters)
        .filter(field -> field.getContainingType() == type && isEncodedAsField(field))
        .forEach(field -> found.putIfAbsent(field.getNumber(), field));
    return found;
  }

  /** A MessageSet wraps its extensions in groups, which are carried as unknown fields. */
  private static boolean isEncodedAsField(FieldDescriptor extension) {
    return !extension.getContainingType().getOptions().getMessageSetWireFormat();
  }

  /** At any depth. */
  public static Stream<FieldDescriptor> declaredIn(FileDescriptor file) {
    return Stream.concat(
        file.getExtensions().stream(),
        file.getMessageTypes().stream().flatMap(ProtoExtensions::declaredIn));
  }

  private static Stream<FieldDescriptor> declaredIn(Descriptor scope) {
    return Stream.concat(
        scope.getExtensions().stream(),
        scope.getNestedTypes().stream().flatMap(ProtoExtensions::declaredIn));
  }

  /** What protobuf-java needs to parse the type with its extensions and those of its parts. */
  public static ExtensionRegistry registryFor(Descriptor type) {
    return BY_FILE.get(type.getFile(), file -> registryOf(List.of(file)));
  }

  /** The extensions of these files and of all that they import. */
  public static ExtensionRegistry registryOf(List<FileDescriptor> files) {
    ExtensionRegistry registry = ExtensionRegistry.newInstance();
    Set<FileDescriptor> seen = new HashSet<>(files);
    for (Deque<FileDescriptor> open = new ArrayDeque<>(files); !open.isEmpty(); ) {
      FileDescriptor file = open.remove();
      file.getDependencies().stream().filter(seen::add).forEach(open::add);
      for (FieldDescriptor field :
          declaredIn(file).filter(ProtoExtensions::isEncodedAsField).toList()) {
        if (ProtoFields.isMessage(field)) {
          // A generated class's getExtension turns this into its own type.
          registry.add(field, DynamicMessage.getDefaultInstance(field.getMessageType()));
        } else {
          registry.add(field);
        }
      }
    }
    return registry;
  }
}
