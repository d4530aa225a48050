package dev.carryover.protobuf;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import dev.carryover.protobuf.origin.ProtobufOrigin;
import dev.carryover.protobuf.origin.UnknownFieldScanner;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoFile;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtoSchemaMerger;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** For tools, which have schemas and no generated classes. It changes without notice. */
public final class ProtobufSchemas {
  private ProtobufSchemas() {}

  /** The linked file of a schema that {@link ProtobufFormat} parsed. */
  public static FileDescriptor descriptor(ParsedSchema schema) {
    return ((ProtoSchema) schema).file.descriptor;
  }

  /** A message's fields, and then the extensions that its schema gives it. */
  public static List<FieldDescriptor> fields(Descriptor message) {
    return ProtoFields.of(message);
  }

  /** The field or extension with that number. */
  public static @Nullable FieldDescriptor field(Descriptor message, int number) {
    return ProtoFields.at(message, number);
  }

  /** The unknown fields of a message that was read as this origin and of its parts, by path. */
  public static Set<String> unknownPaths(Origin origin) {
    ProtobufOrigin source = (ProtobufOrigin) origin;
    Set<String> paths = new LinkedHashSet<>();
    UnknownFieldScanner.addPaths(source.range, source.wire(), source.known(), "", paths);
    return paths;
  }

  /**
   * The base, with the fields that the other's messages of the same names add. A field that clashes
   * is left out. Imported files that had to grow are among the result's {@code imports()}.
   */
  public static ParsedSchema merge(ParsedSchema base, ParsedSchema other) {
    ProtoFile merged = ((ProtoSchema) base).file;
    for (Descriptor message :
        ProtoDescriptors.messages(((ProtoSchema) other).file.descriptor).toList()) {
      Descriptor namesake = merged.find(message.getFullName());
      if (namesake != null && !message.getOptions().getMapEntry()) {
        merged = new ProtoSchemaMerger(namesake, message).build().file;
      }
    }
    return merged.whole();
  }
}
