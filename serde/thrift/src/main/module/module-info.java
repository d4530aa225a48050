module dev.carryover.thrift {
  requires com.fasterxml.jackson.databind;
  requires com.github.benmanes.caffeine;
  requires transitive org.apache.thrift;
  requires transitive dev.carryover;
  requires static org.jspecify;

  exports dev.carryover.thrift;

  provides dev.carryover.registry.SchemaRules with
      dev.carryover.thrift.idl.ThriftRules;
  provides dev.carryover.spi.Format with
      dev.carryover.thrift.ThriftFormat.Compact, dev.carryover.thrift.ThriftFormat.Binary;
}
