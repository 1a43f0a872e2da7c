package dev.segue.storage;

import java.io.IOException;

/** Carries a failure from the thread that met it to one that waited for its work. */
public final class ThreadFailures {
  private ThreadFailures() {}

  /** Throws an unchecked failure as it is, and returns any other for the caller to throw. */
  public static IOException rethrow(Throwable failure) {
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    } else if (failure instanceof Error error) {
      throw error;
    }
    // Other languages let a user's function throw any checked exception.
    return failure instanceof IOException io ? io : new IOException(failure);
  }
}
