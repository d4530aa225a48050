package dev.carryover.testkit;

import java.util.Map;

/**
 * One record of a message, without the records within it.
 *
 * @param values by path: a String, a Long, a Double, or something that is only ever compared
 */
record FlatRecord(String path, String type, Map<String, Object> values) {}
