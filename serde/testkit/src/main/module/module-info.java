module dev.carryover.testkit {
  requires transitive dev.carryover;
  requires static kafka.streams.test.utils;
  requires static org.jspecify;

  exports dev.carryover.testkit;
}
