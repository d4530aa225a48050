package dev.carryover.protobuf;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DiscardUnknownFieldsParser;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import dev.carryover.protobuf.Fit.Purpose;
import dev.carryover.protobuf.Input.Range;
import dev.carryover.spi.Mode;
import dev.carryover.support.Fault;
import java.util.Set;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a generated or dynamic message with its own parser, once no value can change on the way.
 */
final class MessageReader implements Reading.Reader {
  private final ProtoSchema writer;
  private final Descriptor type;
  private final Parser<? extends Message> parser;
  private final Mode mode;
  private final boolean needsFit;
  private final boolean setsAside;

  /** Null if the parser itself lets the last member of every oneof win. */
  private final @Nullable Oneofs oneofs;

  MessageReader(ProtoSchema writer, Message prototype, Mode mode) {
    this.writer = writer;
    this.type = prototype.getDescriptorForType();
    this.parser =
        mode == Mode.DROP
            ? DiscardUnknownFieldsParser.wrap(prototype.getParserForType())
            : prototype.getParserForType();
    this.mode = mode;
    this.needsFit = !Subsumption.holds(writer.message(), type, true);
    this.setsAside =
        mode == Mode.DROP
            && Protos.withParts(type)
                .flatMap(part -> part.getFields().stream())
                .anyMatch(Fields::isClosedEnum);
    this.oneofs = Oneofs.areSplit(writer.message(), type) ? Oneofs.of(writer.message()) : null;
    if (mode.keepsUnknown()) {
      Lenders.note(writer, type);
    }
  }

  static Message prototype(Class<?> generated) {
    try {
      return (Message) generated.getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new ConfigException(
          generated.getName() + " is not a public class that protoc generated");
    }
  }

  @Override
  public Known known() {
    return Known.of(type);
  }

  @Override
  public Object read(byte[] bytes, int start) {
    try {
      Range whole = new Range(bytes, start, bytes.length);
      Message message = read(whole);
      if (mode == Mode.KEY && Probe.of(message).findsUnknown(message)) {
        throw Reading.unknownInKey();
      }
      return mode == Mode.WRAP ? new MessageSource(writer, message, whole) : message;
    } catch (InvalidProtocolBufferException e) {
      throw diagnose(bytes, start, e);
    } catch (RuntimeException | StackOverflowError e) {
      throw Input.named(e, type);
    }
  }

  /** A message of the writer's type, as if it had been written and then read by this. */
  Message converted(Message message) {
    try {
      return read(Range.of(message.toByteArray()));
    } catch (InvalidProtocolBufferException e) {
      throw new Fault("protobuf-java refuses it: " + e.getMessage(), e);
    }
  }

  private Message read(Range whole) throws InvalidProtocolBufferException {
    Range settled = oneofs == null ? whole : oneofs.settled(whole);
    return parse(
        needsFit
            ? fit(settled, mode == Mode.DROP ? Purpose.READ_LAST : Purpose.READ, type)
            : settled);
  }

  private Message parse(Range body) throws InvalidProtocolBufferException {
    CodedInputStream in = body.coded();
    Message message = parser.parseFrom(in);
    in.checkLastTagWas(0);
    return setsAside ? Plain.withoutSetAside(message) : message;
  }

  private Range fit(Range body, Purpose purpose, Descriptor to) {
    Input in = body.input();
    Draft out = new Draft(writer);
    try {
      new Fit(out, purpose, null).message(in, writer.message(), to, Set.of());
      return Range.of(out.message().copy());
    } catch (Fault fault) {
      throw fault.atByte(in.position);
    } finally {
      out.release();
    }
  }

  /** The parser names no field, so the bytes are walked again. Its messages quote no payload. */
  private Fault diagnose(byte[] bytes, int start, InvalidProtocolBufferException failure) {
    try {
      fit(new Range(bytes, start, bytes.length), Purpose.DIAGNOSE, writer.message());
      return new Fault("protobuf-java refuses it: " + failure.getMessage(), failure)
          .in(type.getName());
    } catch (Fault | StackOverflowError e) {
      return Input.named(e, type);
    }
  }
}
