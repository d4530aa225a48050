package dev.carryover.registry;

/** Which changes a subject or a whole registry takes. Every mode allows reading. */
public enum RegistryMode {
  /** The registry chooses the id and version of a new schema. The mode of a new registry. */
  READWRITE,
  /** No new version, no delete and no change of level or policy. */
  READONLY,
  /** A new version must bring its id and number: see {@link SchemaRegistry#importVersion}. */
  IMPORT
}
