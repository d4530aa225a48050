module dev.carryover.streams {
  requires transitive dev.carryover;
  requires transitive kafka.streams;
  requires static org.jspecify;
  requires org.slf4j;

  exports dev.carryover.streams;
}
