module shop {
  requires dev.carryover;
  requires kafka.clients;

  opens shop to
      dev.carryover;
}
