package dev.carryover.protobuf.message;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.ExtensionRegistry;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.carryover.protobuf.origin.KnownFields;
import dev.carryover.protobuf.origin.MessageTypeReader;
import dev.carryover.protobuf.schema.ProtoDescriptors;
import dev.carryover.protobuf.schema.ProtoSchema;
import dev.carryover.protobuf.schema.SameEncoding;
import dev.carryover.protobuf.transcode.MessageTranscoder;
import dev.carryover.protobuf.transcode.MessageTranscoder.Purpose;
import dev.carryover.protobuf.transcode.OverriddenOneofs;
import dev.carryover.protobuf.transcode.ProtobufBody;
import dev.carryover.protobuf.wire.ByteRange;
import dev.carryover.protobuf.wire.ProtoExtensions;
import dev.carryover.protobuf.wire.ProtoFields;
import dev.carryover.protobuf.wire.WireInput;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a generated or dynamic message with its own parser, once no value can change on the way.
 */
public final class MessageReader implements MessageTypeReader {
  private final ProtoSchema writer;
  private final Descriptor type;
  private final Parser<? extends Message> parser;
  private final ExtensionRegistry extensions;
  private final Mode mode;
  private final boolean needsFit;
  private final boolean setsAside;
  private final boolean fitsBack;

  /** Null for a generated class. */
  private final @Nullable WideMessages wide;

  /** Null if the parser itself lets the last member of every oneof win. */
  private final @Nullable OverriddenOneofs oneofs;

  public MessageReader(ProtoSchema writer, Message prototype, Mode mode) {
    this.writer = writer;
    this.type = prototype.getDescriptorForType();
    this.parser =
        mode == Mode.DROP
            ? DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
            : prototype.getParserForType();
    this.extensions = ProtoExtensions.registryFor(type);
    this.mode = mode;
    this.wide = prototype instanceof DynamicMessage ? new WideMessages(type) : null;
    this.needsFit = !SameEncoding.holds(writer.message(), type, true);
    this.setsAside =
        mode == Mode.DROP
            && ProtoDescriptors.withParts(type)
                .flatMap(part -> ProtoFields.of(part).stream())
                .anyMatch(ProtoFields::isClosedEnum);
    this.oneofs =
        OverriddenOneofs.areSplit(writer.message(), type)
            ? OverriddenOneofs.of(writer.message())
            : null;
    // A carried member of a oneof, or a number that a closed enum set aside, could override a
    // value.
    this.fitsBack =
        mode == Mode.WRAP
            && !needsFit
            && oneofs == null
            && ProtoFields.of(type).stream()
                .noneMatch(field -> ProtoFields.isClosedEnum(ProtoFields.valueOf(field)))
            && SameEncoding.holds(type, writer.message(), false);
    if (mode.keepsUnknown()) {
      WriterTypeCache.note(writer, type);
    }
  }

  public static Message prototype(Class<?> generated) {
    try {
      return (Message) generated.getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new ConfigException(
          generated.getName() + " is not a public class that protoc generated");
    }
  }

  @Override
  public KnownFields known() {
    return KnownFields.of(type);
  }

  @Override
  public Object read(byte[] bytes, int start) {
    try {
      ByteRange whole = new ByteRange(bytes, start, bytes.length);
      Message message = read(whole);
      if (mode == Mode.KEY && UnknownFieldProbe.of(message).findsUnknown(message)) {
        throw MessageTypeReader.unknownInKey();
      }
      return mode == Mode.WRAP ? new MessageOrigin(writer, message, whole, fitsBack) : message;
    } catch (InvalidProtocolBufferException e) {
      throw diagnose(bytes, start, e);
    } catch (RuntimeException | StackOverflowError e) {
      throw WireInput.named(e, type);
    }
  }

  /** A message of the writer's type, as if it had been written and then read by this. */
  Message converted(Message message) {
    try {
      return read(ByteRange.of(message.toByteArray()));
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("protobuf-java refuses it: " + e.getMessage(), e);
    }
  }

  private Message read(ByteRange whole) throws InvalidProtocolBufferException {
    if (wide != null) {
      wide.check(whole);
    }
    ByteRange settled = oneofs == null ? whole : oneofs.settled(whole);
    if (settled != whole) {
      // What was overridden must be valid too, and the class's parser will not see it.
      DynamicMessage.getDefaultInstance(writer.message())
          .getParserForType()
          .parsePartialFrom(whole.coded(), ProtoExtensions.registryFor(writer.message()));
    }
    return parse(
        needsFit
            ? fit(settled, mode == Mode.DROP ? Purpose.READ_LAST : Purpose.READ, type)
            : settled);
  }

  private Message parse(ByteRange body) throws InvalidProtocolBufferException {
    CodedInputStream in = body.coded();
    Message message = parser.parseFrom(in, extensions);
    in.checkLastTagWas(0);
    return setsAside ? MessageCleaner.withoutSetAside(message) : message;
  }

  private ByteRange fit(ByteRange body, Purpose purpose, Descriptor to) {
    WireInput in = body.input();
    ProtobufBody out = new ProtobufBody(writer);
    try {
      new MessageTranscoder(out, purpose, null).message(in, writer.message(), to, Set.of());
      return ByteRange.of(out.message().copy());
    } catch (Fault fault) {
      throw fault.atByte(in.position);
    } finally {
      out.release();
    }
  }

  /** The parser names no field, so the bytes are walked again. Its messages quote no payload. */
  private Fault diagnose(byte[] bytes, int start, InvalidProtocolBufferException failure) {
    try {
      fit(new ByteRange(bytes, start, bytes.length), Purpose.DIAGNOSE, writer.message());
      return new Fault("protobuf-java refuses it: " + failure.getMessage(), failure)
          .in(type.getName());
    } catch (Fault | StackOverflowError e) {
      return WireInput.named(e, type);
    }
  }
}
