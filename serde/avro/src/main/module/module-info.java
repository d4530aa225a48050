module dev.carryover.avro {
  requires com.github.benmanes.caffeine;
  requires com.fasterxml.jackson.databind;
  requires transitive org.apache.avro;
  requires transitive dev.carryover;
  requires static org.jspecify;

  exports dev.carryover.avro;

  provides dev.carryover.registry.SchemaRules with
      dev.carryover.avro.schema.AvroRules;
  provides dev.carryover.spi.Format with
      dev.carryover.avro.AvroFormat;
}
