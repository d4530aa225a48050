package dev.carryover.protobuf;

import com.google.protobuf.Message;
import dev.carryover.bind.Dialect;
import dev.carryover.bind.JavaTypes;
import dev.carryover.protobuf.message.MessageOrigin;
import dev.carryover.protobuf.message.MessageReader;
import dev.carryover.protobuf.message.MessageWriter;
import dev.carryover.protobuf.record.MessageMapping;
import dev.carryover.protobuf.record.ProtobufTypes;
import dev.carryover.protobuf.record.StoredMessages;
import dev.carryover.protobuf.schema.ProtoFile;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.ProtobufRules;
import dev.carryover.registry.SchemaRules;
import dev.carryover.registry.SchemaText;
import dev.carryover.registry.limits.GuardedRules;
import dev.carryover.spi.Decoder;
import dev.carryover.spi.Encoder;
import dev.carryover.spi.Extract;
import dev.carryover.spi.Format;
import dev.carryover.spi.Origin;
import dev.carryover.spi.ParsedSchema;
import dev.carryover.spi.Provenance;
import dev.carryover.spi.TestSupport;
import dev.carryover.support.Fault;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Protobuf, as core finds it. */
public final class ProtobufFormat implements Format {

  @Override
  public String name() {
    return "protobuf";
  }

  @Override
  public SchemaRules rules() {
    return new GuardedRules(new ProtobufRules());
  }

  @Override
  public Dialect dialect() {
    return ProtobufTypes.DIALECT;
  }

  @Override
  public boolean owns(Class<?> type) {
    return Message.class.isAssignableFrom(type);
  }

  @Override
  public boolean isGeneric(Class<?> type) {
    return ProtobufDecoder.isGeneric(type);
  }

  @Override
  public void check(Class<?> type, JavaTypes types) {
    if (!owns(type) && !isGeneric(type)) {
      ProtobufTypes.alternatives(type, types).forEach(MessageMapping::of);
    }
  }

  @Override
  public ParsedSchema schemaOf(Class<?> type, JavaTypes types) {
    return owns(type)
        ? ProtoSchema.of(MessageReader.prototype(type).getDescriptorForType())
        : MessageMapping.of(ProtobufTypes.alternatives(type, types).get(0)).schema();
  }

  @Override
  public ParsedSchema parse(
      SchemaText text, Map<String, SchemaText> referenced, @Nullable Provenance provenance) {
    try {
      return ProtoFile.parse(text, referenced, provenance).whole();
    } catch (RuntimeException | StackOverflowError e) {
      throw Fault.ofSchema("Protobuf", e);
    }
  }

  @Override
  public Decoder decoder(ParsedSchema writer, Decoder.Options options) {
    return new ProtobufDecoder(((ProtoSchema) writer).file, options);
  }

  @Override
  public Extract.Restorer restorer(
      ParsedSchema writer, List<String> layout, Class<?> type, JavaTypes types) {
    return StoredMessages.restorer(
        (ProtoSchema) writer, layout, ProtobufTypes.alternatives(type, types).get(0));
  }

  @Override
  public TestSupport testSupport() {
    return new ProtobufTestSupport();
  }

  @Override
  public Encoder encoder(Encoder.Options options) {
    return new ProtobufEncoder(options);
  }

  @Override
  public String typeName(Object value) {
    return ((Message) value).getDescriptorForType().getFullName();
  }

  @Override
  public Origin originOf(Object value) {
    return MessageOrigin.ofBare((Message) value);
  }

  @Override
  public Object withoutHidden(Object value, Origin origin) {
    return origin instanceof MessageOrigin read
        ? MessageWriter.withoutHidden((Message) value, read)
        : value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ProtobufFormat;
  }

  @Override
  public int hashCode() {
    return name().hashCode();
  }
}
