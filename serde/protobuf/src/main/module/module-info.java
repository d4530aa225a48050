module dev.carryover.protobuf {
  requires com.fasterxml.jackson.databind;
  requires com.github.benmanes.caffeine;
  requires transitive com.google.protobuf;
  requires proto.google.common.protos;
  requires transitive dev.carryover;
  requires static org.jspecify;

  exports dev.carryover.protobuf;

  provides dev.carryover.registry.SchemaRules with
      dev.carryover.protobuf.schema.ProtobufRules;
  provides dev.carryover.spi.Format with
      dev.carryover.protobuf.ProtobufFormat;
}
