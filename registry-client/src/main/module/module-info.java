module dev.carryover.registry {
  requires com.fasterxml.jackson.databind;
  requires com.github.benmanes.caffeine;
  requires java.net.http;
  requires transitive kafka.clients;
  requires static org.jspecify;
  requires org.slf4j;

  exports dev.carryover.registry;
  exports dev.carryover.registry.internal to dev.carryover;
  exports dev.carryover.registry.limits to
      dev.carryover, dev.carryover.avro, dev.carryover.json, dev.carryover.protobuf, dev.carryover.thrift;

  uses dev.carryover.registry.SchemaRules;
}
