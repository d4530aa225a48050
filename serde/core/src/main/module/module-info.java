module dev.carryover {
  requires transitive com.fasterxml.jackson.databind;
  requires com.github.benmanes.caffeine;
  requires transitive dev.carryover.registry;
  requires java.management;
  requires static org.jspecify;
  requires org.slf4j;

  exports dev.carryover;
  exports dev.carryover.bind to
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift,
      dev.carryover.testkit, dev.carryover.kotlin;
  exports dev.carryover.carry to
      com.fasterxml.jackson.databind,
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift,
      dev.carryover.testkit;
  exports dev.carryover.codegen to
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift;
  exports dev.carryover.schema to
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift,
      dev.carryover.testkit;
  exports dev.carryover.spi to
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift,
      dev.carryover.testkit;
  exports dev.carryover.support to
      dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift,
      dev.carryover.testkit, dev.carryover.kotlin;
  exports dev.carryover.bind.classes to dev.carryover.kotlin;

  uses dev.carryover.bind.classes.Introspector;
  uses dev.carryover.spi.Format;
}
