package dev.segue.integration.simulation;

import dev.segue.storage.StorageUnavailableException;
import java.io.IOException;

/** One run's calls to the outside world. It counts them, and lets a fault strike at one. */
final class SimulatedProcess {
  private final Fault fault;
  private final int faultyCall;
  private final Runnable whilePaused;
  private int calls;
  private boolean isDead;
  private String struck = "";

  /** Whether a call needs room on the disk. */
  enum Access {
    READ,
    WRITE
  }

  /** A call's effect. */
  @FunctionalInterface
  interface Effect<T> {
    T apply() throws IOException;
  }

  /** A call's effect, where it has no result. */
  @FunctionalInterface
  interface Action {
    void run() throws IOException;
  }

  SimulatedProcess(Fault fault, int faultyCall, Runnable whilePaused) {
    this.fault = fault;
    this.faultyCall = faultyCall;
    this.whilePaused = whilePaused;
  }

  /** A process whose calls all succeed. */
  static SimulatedProcess healthy() {
    return new SimulatedProcess(Fault.FAILED, Integer.MAX_VALUE, () -> {});
  }

  Fault fault() {
    return fault;
  }

  synchronized boolean wasStruck() {
    return calls > faultyCall;
  }

  void run(String description, Access access, Action action) throws IOException {
    write(description, access, action, () -> {});
  }

  /** Makes a call that may be left half done. */
  void write(String description, Access access, Action whole, Action torn) throws IOException {
    call(
        description,
        access,
        () -> {
          whole.run();
          return true;
        },
        torn);
  }

  <T> T call(String description, Access access, Effect<T> effect) throws IOException {
    return call(description, access, effect, () -> {});
  }

  @Override
  public synchronized String toString() {
    return wasStruck()
        ? fault + " at call " + faultyCall + ", " + struck
        : "no fault in " + calls + " calls";
  }

  /** It holds the monitor throughout, so that a pause stops every thread of the process. */
  private synchronized <T> T call(String description, Access access, Effect<T> effect, Action torn)
      throws IOException {
    if (isDead) {
      throw new IOException("the simulated process is dead");
    }
    boolean strikes = calls++ == faultyCall;
    struck = strikes ? description : struck;
    if (fault == Fault.FULL && wasStruck() && access == Access.WRITE) {
      torn.run();
      throw new IOException("No space left on device");
    }
    if (!strikes || fault == Fault.FULL) {
      return effect.apply();
    }
    if (fault == Fault.PAUSED) {
      whilePaused.run();
      return effect.apply();
    }
    isDead = fault == Fault.KILLED || fault == Fault.POWER_CUT;
    if (fault == Fault.TORN) {
      torn.run();
    } else if (fault == Fault.UNKNOWN
        || fault == Fault.POWER_CUT
        || (fault == Fault.OUTAGE && faultyCall % 2 == 0)) {
      effect.apply();
    }
    String message = "simulated fault: " + fault;
    throw fault == Fault.OUTAGE
        ? new StorageUnavailableException(message, null)
        : new IOException(message);
  }
}
