package dev.carryover.protobuf.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Any;
import com.google.protobuf.Api;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.Duration;
import com.google.protobuf.Empty;
import com.google.protobuf.FieldMask;
import com.google.protobuf.JavaFeaturesProto;
import com.google.protobuf.SourceContext;
import com.google.protobuf.StringValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Type;
import dev.carryover.registry.SchemaText;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that a schema imports without a reference, because every registry has them. */
public final class BuiltInFiles {
  private static final String FROM_TEXT =
      "confluent/(meta|type/decimal)\\.proto|google/type/(calendar_period|color|date|datetime|dayofweek|decimal|expr|fraction|interval|latlng|money|month|phone_number|postal_address|quaternion|timeofday)\\.proto";

  /** Other languages' features stay text like any custom option, so an empty file serves. */
  private static final String OTHER_FEATURES = "google/protobuf/(cpp|c_sharp|go)_features\\.proto";

  private static final Map<String, FileDescriptor> COMPILED =
      Stream.of(
              Any.getDescriptor(),
              Api.getDescriptor(),
              DescriptorProtos.FileOptions.getDescriptor(),
              Duration.getDescriptor(),
              Empty.getDescriptor(),
              FieldMask.getDescriptor(),
              JavaFeaturesProto.JavaFeatures.getDescriptor(),
              SourceContext.getDescriptor(),
              Struct.getDescriptor(),
              Timestamp.getDescriptor(),
              Type.getDescriptor(),
              StringValue.getDescriptor())
          .map(Descriptor::getFile)
          .collect(Collectors.toUnmodifiableMap(FileDescriptor::getName, file -> file));

  private BuiltInFiles() {}

  public static boolean has(String path) {
    return COMPILED.containsKey(path) || path.matches(FROM_TEXT) || path.matches(OTHER_FEATURES);
  }

  /** One of protobuf-java's own files, which stands in for any copy that a registry holds. */
  static @Nullable FileDescriptor compiled(String path) {
    return COMPILED.get(path);
  }

  static @Nullable SchemaText text(String path) {
    if (!path.matches(FROM_TEXT)) {
      return path.matches(OTHER_FEATURES) ? new SchemaText(ProtobufRules.TYPE, "") : null;
    }
    // On the module path only the loader sees Google's files, and only the class sees our own.
    try (InputStream in =
        path.startsWith("google/")
            ? BuiltInFiles.class.getClassLoader().getResourceAsStream(path)
            : BuiltInFiles.class.getResourceAsStream("/dev/carryover/protobuf/" + path)) {
      return in == null
          ? null
          : new SchemaText(ProtobufRules.TYPE, new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
