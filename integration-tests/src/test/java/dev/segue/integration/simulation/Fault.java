package dev.segue.integration.simulation;

/** What goes wrong at one call of a run to its storage or its sink. */
enum Fault {
  /** The call fails, and has no effect. */
  FAILED,
  /** The call takes effect, and then fails. */
  UNKNOWN,
  /** A write stores some of its bytes, and fails. Any other call just fails. */
  TORN,
  /** The store does not answer this call, which may take effect, and then comes back. */
  OUTAGE,
  /** This write and every later one finds the disk full. */
  FULL,
  /** The process dies just before the call. */
  KILLED,
  /** The process dies just after the call, and the disk loses what was not synced. */
  POWER_CUT,
  /**
   * The process sleeps before the call while another run takes over, as it can on a store with no
   * locks.
   */
  PAUSED
}
