module dev.carryover.json {
  requires com.github.benmanes.caffeine;
  requires transitive com.fasterxml.jackson.databind;
  requires com.networknt.schema;
  requires transitive dev.carryover;
  requires re2j;
  requires static org.jspecify;

  provides dev.carryover.registry.SchemaRules with
      dev.carryover.json.compat.JsonRules;
  provides dev.carryover.spi.Format with
      dev.carryover.json.JsonFormat, dev.carryover.json.JsonFormat.MessagePack;
}
