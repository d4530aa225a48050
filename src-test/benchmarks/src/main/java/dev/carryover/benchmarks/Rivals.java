package dev.carryover.benchmarks;

/** The same job for both libraries, each on the given number of records. */
interface Rivals {
  Task apache(int records);

  Task carryover(int records);
}
