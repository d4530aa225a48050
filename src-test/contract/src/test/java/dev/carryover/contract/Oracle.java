package dev.carryover.contract;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.Locale;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.msgpack.jackson.dataformat.MessagePackFactory;

/** Each format, with the library that judges what Carryover writes. */
@SuppressWarnings("ImmutableEnumChecker") // The libraries keep no state.
enum Oracle {
  AVRO(new AvroLibrary()),
  JSON(new JsonLibrary(new ObjectMapper())),
  MSGPACK(new JsonLibrary(new ObjectMapper(new MessagePackFactory()))),
  PROTOBUF(new ProtobufLibrary()),
  THRIFT_COMPACT(new ThriftLibrary(new TCompactProtocol.Factory(), 0x11)),
  THRIFT_BINARY(new ThriftLibrary(new TBinaryProtocol.Factory(), 0x10));

  final Library library;

  Oracle(Library library) {
    this.library = library;
  }

  /** The value of {@code carryover.format}. */
  String setting() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  boolean pairsByNumber() {
    return this == PROTOBUF || library instanceof ThriftLibrary;
  }

  boolean usesJsonSchema() {
    return library instanceof JsonLibrary;
  }
}
