package dev.carryover.support;

/**
 * Marks a format's list or map that cannot hold null when it has just been read. Looking for one
 * would decode what may never be needed.
 */
public interface ReadWithoutNulls {}
