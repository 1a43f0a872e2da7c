package dev.segue.integration.simulation;

/** A mistake made on purpose, to show that the simulation would notice it. */
enum Flaw {
  NONE,
  /** State files are not synced. */
  UNSYNCED_STATE,
  /** Output files are not synced. */
  UNSYNCED_OUTPUT,
  /**
   * A log entry becomes durable only with the next one, and so after its batch has been published.
   */
  PUBLISHED_BEFORE_COMMIT
}
